/** What all parts of one fit share: the options, the threads, the learning curve and the account of work. */

import { Random } from '../core/random.ts';
import type { Stop } from '../core/stop.ts';
import type { Predictive } from '../model/lower.ts';
import type { Member } from '../network/network.ts';
import type { Recipe } from '../options/fit.ts';
import type { Task } from '../runtime/task.ts';
import type { Context, TracePoint } from '../training/trainer.ts';
import { effortOf } from './budget.ts';
import { type Fit, fitJob, type Job } from './candidates/job.ts';
import { advanceChain, type ChainInput, type ChainOutput } from './search/chain.ts';

type Step = { readonly job: Job } | { readonly round: ChainInput };

export const stepTask: Task<Step, unknown> = {
  name: 'fit-step',
  run: (step, monitor) => ('job' in step ? fitJob(step.job, monitor) : advanceChain(step.round, monitor)),
};

interface Waiting {
  readonly step: Step;
  readonly work: number;
  onDone(output: unknown): void;
  done(output: unknown): void;
  fail(error: unknown): void;
}

export class Run {
  readonly trace: TracePoint[] = [];
  readonly effort: number;
  readonly random: Random;
  /** The work planned, which moves only the progress bar, and that done. */
  planned = 1;
  /** For each part of a model whose targets are fitted apart, the best so far. */
  readonly parts = new Map<Member['mix'], Member>();
  private spent = 0;
  private shown = 0;
  private readonly waiting: Waiting[] = [];
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly recipe: Recipe,
    readonly context: Context,
  ) {
    this.effort = effortOf(recipe);
    this.random = new Random(recipe.seed ?? 0);
  }

  get isQuick(): boolean {
    return this.effort < 1;
  }

  /** A sample's size, which is smaller in a quick fit. */
  sampled(count: number): number {
    return Math.round(count * Math.min(1, Math.sqrt(this.effort)));
  }

  get interruption(): Stop | undefined {
    return this.context.monitor.interruption;
  }

  /** Waits until the threads are free, and keeps them until `use` ends. */
  inTurn<Result>(use: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(use);
    this.turn = result.catch(() => {});
    return result;
  }

  /**
   * Steps that are asked for together share the threads, the longest first. No step begins until all of those have
   * ended, so the order of events is the same on any number of threads.
   */
  private step<Output>(step: Step, work: number, onDone: (output: Output) => void): Promise<Output> {
    if (this.waiting.length === 0) this.inTurn(() => this.runWaiting());
    return new Promise((done, fail) => this.waiting.push({ step, work, onDone, done, fail } as Waiting));
  }

  private async runWaiting(): Promise<void> {
    const { monitor, pool } = this.context;
    // Whoever was waiting for the last steps may now ask for more.
    await monitor.yield();
    const taken = this.waiting.splice(0).sort((a, b) => b.work - a.work);
    const steps = taken.map(({ step }) => step);
    await pool
      .map(stepTask, steps, (output, at) => taken[at].onDone(output))
      .then(
        (outputs) => taken.map(({ done }, at) => done(outputs[at])),
        (error) => taken.map(({ fail }) => fail(error)),
      );
  }

  fit(job: Job, stage: string): Promise<Fit | undefined> {
    return this.step<Fit | undefined>({ job }, job.recipe.work, (fit) => this.report(stage, fit?.work ?? 0));
  }

  /** One round of one chain of a search. */
  advance(round: ChainInput): Promise<ChainOutput> {
    return this.step({ round }, round.work, () => this.report('Searching', round.work));
  }

  /** Adds to the learning curve, counting steps on from its end. */
  record(points: readonly TracePoint[]): void {
    const before = this.trace.at(-1)?.step ?? 0;
    for (const point of points) this.trace.push({ ...point, step: before + point.step });
  }

  report(stage: string, work: number, best?: { snapshot?: Predictive; loss?: number }): void {
    this.spent += work;
    // Most fits end well within their budget, and a few go beyond it.
    this.shown = Math.max(this.shown, -Math.expm1((-2 * this.spent) / this.planned));
    this.context.monitor.report({ stage, fraction: this.shown, ...best });
  }
}

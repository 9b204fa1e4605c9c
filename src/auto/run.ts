/** What all parts of one fit share: the options, the threads, the learning curve and the account of work. */

import { Random } from '../core/random.ts';
import type { Stop } from '../core/stop.ts';
import type { Predictive } from '../model/lower.ts';
import type { Member } from '../network/network.ts';
import type { Recipe } from '../options/fit.ts';
import type { Context, TracePoint } from '../training/trainer.ts';
import { type Fit, fitTask, type Job } from './candidates/job.ts';
import { policy } from './policy.ts';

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
  private waiting: { job: Job; done(fit: Fit | undefined): void; fail(error: unknown): void }[] = [];
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly recipe: Recipe,
    readonly context: Context,
  ) {
    this.effort = { ...policy.budget.efforts, normal: 1 }[recipe.effort ?? 'normal'];
    this.random = new Random(recipe.seed ?? 0);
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

  /** Jobs that are asked for together share the threads, the longest first. */
  fit(job: Job, stage: string): Promise<Fit | undefined> {
    if (this.waiting.length === 0)
      this.inTurn(async () => {
        const taken = this.waiting.splice(0).sort((a, b) => b.job.recipe.work - a.job.recipe.work);
        const jobs = taken.map(({ job }) => job);
        await this.context.pool
          .map(fitTask, jobs, (fit) => this.report(stage, fit?.work ?? 0))
          .then(
            (fits) => taken.map(({ done }, at) => done(fits[at])),
            (error) => taken.map(({ fail }) => fail(error)),
          );
      });
    return new Promise((done, fail) => this.waiting.push({ job, done, fail }));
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

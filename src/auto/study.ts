/** Rows made ready for the candidates: scaled, split, and with a budget. */

import type { LossName } from '../criteria/losses/index.ts';
import type { Dataset } from '../data/dataset.ts';
import type { Examples } from '../data/encode.ts';
import type { Encoding } from '../data/encoding.ts';
import type { FeatureSpan } from '../data/spans.ts';
import type { Fold, Splitter, TestFold } from '../data/split/splitter.ts';
import type { ActivationName } from '../network/activations.ts';
import { denseNetwork, type Member, type Network } from '../network/network.ts';
import { lossNameOf } from '../options/papers.ts';
import { type Fit, type JobRecipe, trainingRows } from './candidates/job.ts';
import { type Depths, depthsOf } from './depths.ts';
import type { Goal } from './goals/goal.ts';
import type { Pilot } from './pilot.ts';
import type { Run } from './run.ts';

/** A table before it is scaled. Identical rows have been joined. */
export interface Sample {
  readonly encoding: Encoding;
  readonly examples: Examples;
  readonly splitter: Splitter;
}

/** The work spent so far, and the least held-out error that it has bought, as a share of a constant's. */
interface Account {
  spent: number;
  error?: number;
}

export interface StudyPlan extends Pick<Sample, 'encoding' | 'splitter'> {
  readonly data: Dataset;
  readonly goal: Goal;
  readonly work: number;
  readonly folds: readonly TestFold[];
  readonly spans: readonly FeatureSpan[];
  /** Where the kernel candidates start from. Absent if the table has too many inputs for them. */
  readonly pilot?: Omit<Pilot, 'encoding'>;
  /** Where the study's outputs are not the model's, what each counts in those. */
  readonly mix?: Member['mix'];
  /** The features without the learnt transforms, if there are any, and the pilot for those. */
  readonly untransformed?: { readonly x: Dataset['x']; readonly pilot: StudyPlan['pilot'] };
  /** Whether `data` has those. */
  readonly plain?: true;
  readonly account?: Account;
  /** The rows in raw units, where they come with known slopes. */
  readonly examples?: Examples;
}

export class Study implements StudyPlan {
  readonly encoding;
  readonly splitter;
  readonly data;
  readonly goal;
  readonly work;
  readonly folds;
  readonly spans;
  readonly pilot;
  readonly mix;
  readonly untransformed;
  readonly plain;
  readonly examples;
  readonly depths: Depths;
  readonly classifies: boolean;
  readonly loss: LossName;
  readonly account: Account;

  constructor(
    readonly run: Run,
    plan: StudyPlan,
  ) {
    this.encoding = plan.encoding;
    this.splitter = plan.splitter;
    this.data = plan.data;
    this.goal = plan.goal;
    this.work = plan.work;
    this.folds = plan.folds;
    this.spans = plan.spans;
    this.pilot = plan.pilot;
    this.mix = plan.mix;
    this.untransformed = plan.untransformed;
    this.plain = plan.plain;
    this.examples = plan.examples;
    this.account = plan.account ?? { spent: 0 };
    this.depths = depthsOf(plan);
    this.classifies = plan.encoding.output.task === 'classify';
    this.loss = lossNameOf(run.recipe, plan.encoding.output.task);
  }

  /** The hidden layers of the one network that is wanted, if they were given. */
  get hidden(): readonly number[] | undefined {
    const { hidden } = this.run.recipe;
    return hidden === undefined || this.goal.choosesSize ? undefined : [hidden].flat();
  }

  with(changes: Partial<StudyPlan>): Study {
    return new Study(this.run, { ...this, account: undefined, ...changes });
  }

  /** The same study and account, with the inputs as the table has them. Nothing if they are so already. */
  withoutTransforms(): Study | undefined {
    const { data, untransformed: own, account } = this;
    return (
      own &&
      this.with({ data: { ...data, x: own.x }, pilot: own.pilot, untransformed: undefined, plain: true, account })
    );
  }

  /** What a model stores of a network that was fitted here. */
  member({ network, weights }: Member): Member {
    return { network, weights, ...(this.plain && { plain: true }) };
  }

  network(hidden: readonly number[], activation: ActivationName = 'tanh'): Network {
    return denseNetwork([this.data.inputs, ...hidden, this.data.outputs], this.run.recipe.activation ?? activation);
  }

  /** The rows that a fit learns from: all, unless a fold is given. */
  training(fold?: Fold): Dataset {
    return trainingRows({ data: this.data, readings: this.splitter.layout.readings, fold });
  }

  async fit(recipe: JobRecipe, seed: number, fold?: Fold): Promise<Fit | undefined> {
    const job = { recipe, seed, fold, data: this.data, loss: this.loss, readings: this.splitter.layout.readings };
    const fit = await this.run.fit(job, fold ? 'Comparing candidates' : 'Training on every row');
    this.account.spent += fit?.work ?? 0;
    return fit && { ...fit, member: this.member(fit.member) };
  }

  report(stage: string, work: number): void {
    this.account.spent += work;
    this.run.report(stage, work);
  }

  /** Offers the best so far to whoever watches. Targets whose turn has not come are at their means. */
  show(stage: string, best: Member & { loss?: number }): void {
    const { run, mix, encoding } = this;
    const own = { ...this.member(best), ...(best.plain && { plain: best.plain }) };
    if (mix) run.parts.set(mix, own);
    const parts = [...run.parts].map(([counts = [], member]) => ({
      ...member,
      mix: counts.map((row) => row.map((count) => count * run.parts.size)),
    }));
    run.report(stage, 0, { snapshot: { encoding, members: mix ? parts : [own] }, loss: best.loss });
  }
}

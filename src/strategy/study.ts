import { Random } from '../core/random.ts';
import type { Stop } from '../core/stop.ts';
import type { LossName } from '../criteria/losses/index.ts';
import type { Dataset } from '../data/dataset.ts';
import type { Encoding } from '../data/encoding.ts';
import type { Fold } from '../data/hold-out.ts';
import type { ActivationName } from '../network/activations.ts';
import { denseNetwork, type Member, type Network, weightCount } from '../network/network.ts';
import type { Recipe } from '../options/fit.ts';
import type { Context, HeldOut, TracePoint } from '../training/trainer.ts';
import { EFFORTS, workFor } from './budget.ts';
import { makeFolds } from './folds.ts';

/** What a branch of the strategy hands back. */
export interface Fitted {
  readonly members: readonly Member[];
  readonly stop: Stop;
  readonly notes: readonly string[];
  readonly heldOut?: HeldOut;
}

/** How a study of some columns stands to that of the whole table. */
interface Part {
  readonly whole: Study;
  /** Its budget, unless its data should decide. */
  readonly work?: number;
  /** The work planned for the parts after it. */
  readonly ahead?: number;
  /** Makes one of its networks into one of the whole. */
  readonly lift?: (member: Member) => Member;
}

/** One fit in progress: its data, its folds and its account of work. */
export class Study {
  readonly random: Random;
  readonly classifies: boolean;
  readonly loss: LossName;
  readonly effort: number;
  readonly work: number;
  readonly folds: readonly Fold[];
  readonly trace: TracePoint[];
  /** The work spent so far. */
  spent = 0;
  private shown = 0;

  constructor(
    readonly data: Dataset,
    readonly encoding: Encoding,
    readonly recipe: Recipe,
    readonly context: Context,
    private readonly within?: Part,
  ) {
    this.random = within?.whole.random ?? new Random(recipe.seed ?? 0);
    this.trace = within?.whole.trace ?? [];
    this.classifies = encoding.output.task === 'classify';
    this.loss = recipe.loss ?? (this.classifies ? 'cross-entropy' : 'squared');
    this.effort = EFFORTS[recipe.effort ?? 'normal'];
    this.work = within?.work ?? this.effort * workFor(data);
    // A model to go on from may have seen any of the rows.
    this.folds = within?.whole.folds ?? (context.start ? [] : makeFolds(data, this.classifies, this.random));
  }

  /** A study of some of the columns, with the same folds and the same learning curve. */
  part(data: Dataset, part: Omit<Part, 'whole'>): Study {
    return new Study(data, this.encoding, this.recipe, this.context, { ...part, whole: this });
  }

  get interruption(): Stop | undefined {
    return this.context.monitor.interruption;
  }

  network(hidden: readonly number[], activation: ActivationName = 'tanh'): Network {
    return denseNetwork([this.data.inputs, ...hidden, this.data.outputs], this.recipe.activation ?? activation);
  }

  /** The model that ignores its inputs. It stands in until something has been learnt. */
  constantModel(): Member {
    const { rows, inputs, outputs, y, weights: counts } = this.data;
    const network = this.network([]);
    const weights = new Float64Array(weightCount(network));
    for (let j = 0; j < outputs; j++) {
      let mean = 0;
      for (let row = 0; row < rows; row++) mean += ((counts?.[row] ?? 1) * y[row * outputs + j]) / rows;
      weights[(j + 1) * (inputs + 1) - 1] = this.classifies ? Math.log(Math.max(mean, 1e-9)) : mean;
    }
    return { network, weights };
  }

  /** Adds to the learning curve, counting steps on from its end. */
  record(points: readonly TracePoint[]): void {
    const before = this.trace.at(-1)?.step ?? 0;
    for (const point of points) this.trace.push({ ...point, step: before + point.step });
  }

  /** `ahead` is the work that is planned after this. */
  report(stage: string, work: number, ahead: number, best?: Member & { loss?: number }): void {
    this.spent += work;
    if (this.within) {
      const { whole, lift, ahead: later = 0 } = this.within;
      whole.report(stage, work, ahead + later, best && lift && { ...lift(best), loss: best.loss });
      return;
    }
    this.shown = Math.max(this.shown, this.spent / (this.spent + Math.max(ahead, 1)));
    const snapshot = best && { encoding: this.encoding, members: [{ network: best.network, weights: best.weights }] };
    this.context.monitor.report({ stage, fraction: this.shown, loss: best?.loss, snapshot });
  }
}

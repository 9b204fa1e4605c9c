/** One run of mini-batches whose rate falls to 0. The held-out rows are scored near its end, and then join it. */

import { Random } from '../../core/random.ts';
import { type Dataset, subset } from '../../data/dataset.ts';
import type { Fold, Splitter } from '../../data/split/splitter.ts';
import type { BatchEngine } from '../../engine/batch.ts';
import type { Predictive } from '../../model/lower.ts';
import { shuffledOrder } from '../../training/minibatch/order.ts';
import { type BatchOutcome, type BatchPlan, trainOn } from '../../training/minibatch/train.ts';
import type { Context } from '../../training/trainer.ts';
import { policy } from '../policy.ts';
import type { Plan } from './plan.ts';

export interface Split extends Fold {
  readonly heldData: Dataset;
}

/** Of a long table, the rows that are held out grow only as the square root of its length. */
export function splitFor(data: Dataset, splitter: Splitter, seed: number): Split | undefined {
  const share = policy.batches.gentleShare * Math.sqrt(Math.min(1, policy.newton.sampleRows / data.rows));
  const fold = splitter.holdOut(share, new Random(seed));
  return fold && { ...fold, heldData: subset(data, fold.held) };
}

export class BatchRun {
  private readonly firstShare;

  constructor(
    readonly engine: BatchEngine,
    readonly plan: Plan,
    private readonly rate: BatchPlan['rate'],
    private readonly seed: number,
    private readonly context: Context & { modelOf(weights: Float64Array): Predictive },
    private readonly split?: Split,
  ) {
    this.firstShare = split ? 1 - policy.batches.gentleShare : 1;
  }

  private part(from: number, share: number, rest: Omit<BatchPlan, 'rate' | 'monitor'>, rateScale = 1) {
    const { monitor, pool, modelOf } = this.context;
    return trainOn(this.engine, {
      ...rest,
      monitor,
      pool,
      rate: (done) => rateScale * this.rate(from + share * done),
      onStretch: (done, { value, weights }) =>
        monitor.report({ stage: 'Training', fraction: from + share * done, loss: value, snapshot: modelOf(weights) }),
    });
  }

  /** With `watch`, the outcome says how the held-out loss went. */
  begin(start: Float64Array, watch: boolean): Promise<BatchOutcome> {
    const { split, seed, firstShare } = this;
    const { rows } = this.engine.setup.data;
    const epochs = (firstShare * this.plan.epochs * rows) / (split?.rest.length ?? rows);
    return this.part(0, firstShare, {
      epochs,
      seed,
      start,
      rows: split?.rest,
      watch: watch ? split?.heldData : undefined,
    });
  }

  async finish(first: BatchOutcome): Promise<BatchOutcome> {
    if (!this.split || first.stop.code !== 'budget') return first;
    const { held, rest } = this.split;
    const share = policy.batches.gentleShare;
    const epochs = share * this.plan.epochs;
    // To catch up in full, they would be seen 1 / share times as often as the others, and swamp them. This is halfway.
    const heldCount = held.length * Math.max(1, Math.round(epochs / Math.sqrt(share)));
    const total = Math.max(heldCount, Math.round(epochs * this.engine.setup.data.rows));
    const seed = this.seed + 1;
    const rows = shuffledOrder(rest, seed)(0, total);
    rows.set(shuffledOrder(held, seed)(0, heldCount), total - heldCount);
    const last = await this.part(
      this.firstShare,
      share,
      { epochs: 1, seed, start: first.weights, rows },
      first.rateScale,
    );
    const before = first.trace.at(-1)?.step ?? 0;
    const trace = [...first.trace, ...last.trace.map((point) => ({ ...point, step: before + point.step }))];
    return { ...last, trace, rateScale: first.rateScale * last.rateScale };
  }
}

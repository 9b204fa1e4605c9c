import type { Criterion } from '../../criteria/criterion.ts';
import type { Loss } from '../../criteria/loss.ts';
import { nrae } from '../../criteria/nrae.ts';
import { rae } from '../../criteria/rae.ts';
import type { Dataset } from '../../data/dataset.ts';
import type { Scores } from '../../engine/batch.ts';
import type { Point } from '../../optimize/driver.ts';

/** What is minimised for a stretch of training. */
export interface Phase {
  /** 0 is the mean loss. */
  readonly lambda: number;
  /** RAE in place of NRAE. Steps of a fixed rate then follow its normalised gradient (Gui 6.1.1). */
  readonly exponential?: boolean;
  /** ln Fmin of Algorithm 5. */
  readonly cutoff?: number;
  /** β of the smooth ℓ1 loss. */
  readonly smoothing?: number;
  /** These epochs do not count toward the decay of the rate. */
  readonly holdsRate?: boolean;
}

export const criterionOf = (loss: Loss, { lambda, exponential, cutoff, smoothing }: Phase): Criterion => ({
  ...(exponential ? rae : nrae)(loss, lambda, cutoff),
  smoothing,
});

type Awaitable<Value> = Value | Promise<Value>;

/** A phase's criterion, with an optimiser bound to it. */
export interface Epochs {
  value(weights: Float64Array): Awaitable<number>;
  /** The mean loss at the start, or at the point that `next` last gave. */
  meanLoss(weights: Float64Array): Awaitable<number>;
  /** The point one epoch on, or nothing if there is no way down. */
  next(from: Point): Awaitable<Point | undefined>;
}

/** One optimiser, which keeps its memory from phase to phase. */
export interface Track {
  (phase: Phase): Epochs;
  /** Plain data that holds all that it remembers. */
  readonly memories?: readonly (object | undefined)[];
}

/** How an epoch is taken: as one step on all rows, or as a pass of mini-batches. The algorithms work with either. */
export interface Mode {
  readonly data: Dataset;
  readonly loss: Loss;
  /** Multiply-adds spent on training so far. */
  work: number;
  track(): Track;
  score(weights: Float64Array, data: Dataset): Awaitable<Scores>;
  /** For checkpoints: whatever else the next epoch of this track depends on, as plain data. */
  save?(): Promise<unknown>;
  restore?(saved: unknown, track: Track): Promise<void>;
}

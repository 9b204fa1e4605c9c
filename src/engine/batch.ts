/** What an engine for float32 mini-batch training does. WASM and WebGPU both implement it. */
import type { Loss } from '../criteria/loss.ts';
import type { Dataset } from '../data/dataset.ts';
import type { Network } from '../network/network.ts';
import type { UpdateRule } from '../optimize/updates/rule.ts';

/** What an engine's kernels are generated for. */
export interface BatchSetup {
  readonly network: Network;
  /** The rows that `train` refers to. */
  readonly data: Dataset;
  readonly loss: Loss;
  readonly rule: UpdateRule;
  /** Rows in each step. The last step of a pass may have fewer. */
  readonly batch: number;
}

/**
 * A run of steps. The gradient of a step of n rows is Σ wₖ∇qₖ / n, where qₖ is a row's loss and wₖ is its entry in
 * `rowWeights` times its dataset weight, the latter scaled to a mean of 1.
 */
export interface Pass {
  /** Rows of the setup's data, in order. Those of weight 0 are dropped before the batches are cut. */
  readonly rows: Int32Array;
  /** One for each entry of `rows`. 1 if absent. */
  readonly rowWeights?: ArrayLike<number>;
  /** The rate of a step, given the share of the pass that lies before it. The rule's `rateAt` is applied to it. */
  readonly rate: (done: number) => number;
  /** Tilts each batch: wₖ is multiplied by exp(λqₖ), and the batch's weights are scaled back to the sum they had. */
  readonly lambda?: number;
  /** ln Fmin of Algorithm 5: a row gets no weight if its λq is this far below that of the row that counts most. */
  readonly cutoff?: number;
  /** Scales each step's whole gradient to length 1 before the rule sees it (Gui 6.1.1). */
  readonly normalise?: boolean;
  /** The value of the loss's `smoothing` constant. */
  readonly smoothing?: number;
  /** Decides what dropout drops. */
  readonly seed?: number;
}

export interface Scores {
  /** Each row's loss, not weighted. */
  readonly losses: Float64Array;
  /** Row by row. */
  readonly outputs: Float64Array;
}

/** What the rule has gathered. */
export interface OptimizerState {
  readonly steps: number;
  /** By the rule's names for them, each laid out like the network's weights. */
  readonly values: Readonly<Record<string, Float32Array>>;
}

/** Weights go in and out in the network's own layout. Calls must not overlap. */
export interface BatchEngine {
  readonly setup: BatchSetup;
  /** How many times as much work as on the CPU may pass between two looks at the clock. */
  readonly pace?: number;
  /** What befell the engine that the user should know. */
  readonly notes?: readonly string[];
  /** Leaves the rule's state as it is. Weights that are masked, or outside a connection table, become 0. */
  setWeights(weights: ArrayLike<number>): Promise<void>;
  readWeights(): Promise<Float64Array>;
  /** Weights whose entry is 0 become 0 and stay so. Without a mask, all are free again. */
  setMask(mask?: Uint8Array): Promise<void>;
  saveState(): Promise<OptimizerState>;
  /** Without a state, the rule starts afresh. */
  restoreState(state?: OptimizerState): Promise<void>;
  /** Gives the weighted mean of the losses that the rows had when they were met: not finite if the pass diverged. */
  train(pass: Pass): Promise<number>;
  /** Without dropout. `data` is the setup's own unless given. */
  score(data?: Dataset, smoothing?: number): Promise<Scores>;
  /** No call may follow. */
  close(): void;
}

export type OpenEngine = (setup: BatchSetup) => Promise<BatchEngine>;

/** The mask that keeps pruned weights pruned. */
export const maskOf = (weights: Float64Array): Uint8Array =>
  new Uint8Array(weights.map((weight) => Number(weight !== 0)));

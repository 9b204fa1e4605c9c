import type { Monitor } from '../core/monitor.ts';
import type { Loss } from '../criteria/loss.ts';
import type { Dataset } from '../data/dataset.ts';
import type { Encoding } from '../data/encoding.ts';
import type { Member, Network } from '../network/network.ts';
import type { Pool } from '../runtime/pool.ts';

/** Weights go, the least significant first, until either limit is met. */
export interface Cut {
  /** zc: weights whose z is at least this stay. */
  readonly critical: number;
  /** This many non-zero weights stay. */
  readonly keep: number;
}

export interface GradualSchedule {
  /** The first zc, zinc and zmax. */
  readonly firstCritical?: number;
  readonly criticalStep?: number;
  readonly lastCritical?: number;
  /** Without a `criticalStep`, each round multiplies zc by this. */
  readonly criticalGrowth?: number;
  /** The share by which a round's validation error may exceed the unpruned network's. */
  readonly allowance?: number;
  /**
   * The error of a row in the wrong class. The standard error allows for one such row more, since validation rows
   * that the unpruned network has all right would otherwise refuse every cut.
   */
  readonly mistake?: number;
  /** Stop after this many rounds in a row are clearly refused. */
  readonly patience?: number;
}

/** What Algorithms 6 and 7 need of one network and its training rows. A weight that is 0 is pruned, and stays 0. */
export interface Pruner {
  /** Where the thesis's schedule does not suit this pruner's z. */
  readonly gradual?: GradualSchedule;
  /** Tests the weights, zeroes those that fail, and may move the others to make up for them. If none fails, it may give back its argument. */
  cut(weights: Float64Array, limits: Cut): Promise<Float64Array>;
  /**
   * A `thorough` retraining is asked for only once or twice, so it may be longer than a round's. `onPoint` is given
   * some of the weights on the way, for Algorithm 7 to choose among.
   */
  retrain(weights: Float64Array, thorough?: boolean, onPoint?: (weights: Float64Array) => void): Promise<Float64Array>;
  /** The error of each of these rows, by whatever measure validation should use. */
  errors(weights: Float64Array, data: Dataset): Promise<Float64Array>;
}

export interface PrunerSetup {
  readonly network: Network;
  readonly data: Dataset;
  readonly loss: Loss;
  readonly seed: number;
  /** RT: epochs of each retraining. Each kind of pruner has its own default. */
  readonly epochs?: number;
  readonly monitor: Monitor;
}

/** The model that is being pruned, and the run's threads. */
export interface ModelSetup extends PrunerSetup {
  readonly encoding: Encoding;
  /** The network as it was before any pruning. */
  readonly original: Member;
  readonly pool?: Pool;
}

export type OpenPruner = (setup: ModelSetup) => Promise<Pruner>;

import type { Monitor } from '../core/monitor.ts';
import type { Stop } from '../core/stop.ts';
import type { Encoding } from '../data/encoding.ts';
import type { Prepared } from '../data/prepare.ts';
import type { Margin } from '../model/margin.ts';
import type { Uncertainty } from '../model/uncertainty.ts';
import type { Member } from '../network/network.ts';
import type { Recipe } from '../options/fit.ts';
import type { Pool } from '../runtime/pool.ts';

/** What a run may use besides its data. */
export interface Context {
  readonly monitor: Monitor;
  readonly pool: Pool;
  /** A model to go on from. Its encoding is then the prepared one, and must be kept. */
  readonly start?: readonly Member[];
}

/** One point of the learning curve. */
export interface TracePoint {
  readonly step: number;
  /** The mean training loss, on scaled targets. */
  readonly loss: number;
  readonly lambda?: number;
  readonly event?: 'reseed' | 'restart' | 'prune';
}

/** Network outputs for rows that the network had not seen when it gave them, row by row. */
export interface HeldOut {
  readonly rows: Int32Array;
  readonly outputs: Float64Array;
}

export interface Trained {
  /** The encoding that the members read, which a trainer may have changed. */
  readonly encoding: Encoding;
  readonly members: readonly Member[];
  readonly stop: Stop;
  /** What was chosen, and why, as sentences. */
  readonly notes: readonly string[];
  readonly trace: readonly TracePoint[];
  /** The members' outputs on all training rows, where the trainer has them more cheaply than prediction would. */
  readonly fittedOutputs?: Float64Array;
  readonly heldOut?: HeldOut;
  /** How those rows were chosen, as a sentence. */
  readonly split?: string;
  /** Where whole pieces of the table were held out: single rows of the other pieces. */
  readonly known?: HeldOut;
  /** The latest rows, from a fit to the earlier ones. */
  readonly latest?: HeldOut;
  /** A linear fit's outputs for the rows of `heldOut`. */
  readonly linear?: HeldOut;
  /** Where the trainer has measured it. */
  readonly uncertainty?: Uncertainty;
  /** See `ModelData`. */
  readonly margin?: Margin;
  readonly teacher?: readonly Member[];
  /** The members that were replaced to make the model monotone. */
  readonly unconstrained?: readonly Member[];
  /** Rows that the fit left out. */
  readonly discounted?: Int32Array;
}

export type Trainer = (prepared: Prepared, recipe: Recipe, context: Context) => Promise<Trained>;

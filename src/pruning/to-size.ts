import type { Monitor } from '../core/monitor.ts';
import type { Pruner } from './pruner.ts';

/** Each round keeps at least this share of the weights, since weights that are each negligible are not so together. */
const ROUND_KEEPS = 0.7;

export interface SizeOptions {
  /** How many non-zero weights there are, and how many may stay. */
  readonly live: number;
  readonly keep: number;
  readonly monitor: Monitor;
  readonly onRound?: (done: number) => void;
}

/** Prunes the least significant weights, whatever their z, and retrains after each round. */
export async function pruneToSize(
  pruner: Pruner,
  weights: Float64Array,
  { live, keep, monitor, onRound }: SizeOptions,
) {
  const rounds = Math.ceil(Math.log(keep / live) / Math.log(ROUND_KEEPS));
  for (let round = 1; round <= rounds && !monitor.interruption; round++) {
    const limits = { critical: Infinity, keep: Math.round(live * (keep / live) ** (round / rounds)) };
    weights = await pruner.retrain(await pruner.cut(weights, limits), round === rounds);
    onRound?.(round / rounds);
  }
  return weights;
}

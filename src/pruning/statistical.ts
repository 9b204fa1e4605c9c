import type { Pruner } from './pruner.ts';

/** Algorithm 6, statistical pruning: drops the weights whose z is below `critical`, and retrains the rest. */
export async function statisticalPruning(pruner: Pruner, weights: Float64Array, critical: number, thorough = false) {
  const cut = await pruner.cut(weights, { critical, keep: 1 });
  return cut === weights && !thorough ? weights : pruner.retrain(cut, thorough);
}

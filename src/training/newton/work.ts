/**
 * Work is counted, not timed, so that a run does the same on any machine. The unit is one multiply-add of the Gram
 * kernel; other costs are given in that unit, by their measured ratios.
 */

import type { Dataset } from '../../data/dataset.ts';
import { LARGEST_GRAM } from '../../engine/f64/engine.ts';
import { prefersRowSpace } from '../../engine/f64/objective.ts';
import { type Network, placeLayers, weightCount } from '../../network/network.ts';

type Size = Pick<Dataset, 'rows' | 'outputs'>;

/** One pass forward and back. */
export function gradientWork(network: Network, { rows }: Size): number {
  const units = placeLayers(network).reduce((all, layer) => all + layer.units, 0);
  return rows * (5 * weightCount(network) + 30 * units + 100) + 1e5;
}

/** One Levenberg-Marquardt step, with its share of evidence updates. */
export function newtonWork(network: Network, size: Size): number {
  const [weights, residuals] = [weightCount(network), size.rows * size.outputs];
  const passes = (2 + size.outputs / 2) * gradientWork(network, size);
  if (prefersRowSpace(weights, residuals))
    return weights * residuals > 1e7 ? Infinity : passes + weights * residuals * (2.5 * residuals + 300);
  if (weights > LARGEST_GRAM / 2) return Infinity;
  return passes + weights ** 2 * (residuals / 2 + weights / 2 + 100);
}

/** One epoch of float32 mini-batches. */
export const epochWork = (network: Network, rows: number): number => rows * (1.8 * weightCount(network) + 2000);

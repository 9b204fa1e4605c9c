/**
 * Budgets are counted in work, so that a run does the same on any machine. The unit is one multiply-add of the
 * Gram kernel; other costs are given in that unit, by their measured ratios.
 */
import type { Dataset } from '../data/dataset.ts';
import { LARGEST_GRAM } from '../engine/dense/engine.ts';
import { prefersRowSpace } from '../engine/dense/objective.ts';
import { type Network, placeLayers, weightCount } from '../network/network.ts';

type Size = Pick<Dataset, 'rows' | 'outputs'>;
type TableSize = Pick<Dataset, 'rows' | 'inputs' | 'outputs'>;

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

/** A few seconds on two cores. */
export const SMALL_TABLE_WORK = 9e10;

/** Less work than this is done before a second thread would be of use. */
export const BRIEF_WORK = 4e9;

export const EFFORTS = { quick: 0.2, normal: 1, thorough: 6 };

/** The work for a whole fit at normal effort. It grows quickly for small tables, rests, and then grows with the rows. */
export function workFor({ rows, inputs, outputs }: TableSize): number {
  const small = Math.min(SMALL_TABLE_WORK, Math.max(2e9, 1.5e3 * rows ** 3) * Math.max(1, (inputs + outputs) / 20));
  return Math.min(2.2e12, Math.max(small, rows < 1000 ? 0 : 5e7 * rows * Math.max(1, outputs / 10)));
}

const SAMPLE_ROWS = 4000;
const ROWS_PER_WEIGHT = 20;
export const FEWEST_STEPS = 120;
/** What was asked for by name gets second-order steps even at this many times the budget. */
export const SLACK = 4;

/** Enough rows to tell good weights from bad. Only the last steps need the rest. */
export const searchRows = (network: Network): number => Math.max(SAMPLE_ROWS, ROWS_PER_WEIGHT * weightCount(network));

export const searchStepWork = (network: Network, { rows, outputs }: Size): number =>
  newtonWork(network, { rows: Math.min(rows, searchRows(network)), outputs });

/** Whether a search with second-order steps on this shape takes no more than `slack` times the normal budget. */
export const canSearch = (table: TableSize, network: Network, slack = 1): boolean =>
  FEWEST_STEPS * searchStepWork(network, table) <= slack * workFor(table);

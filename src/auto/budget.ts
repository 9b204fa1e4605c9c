/** How much work a fit may take. */

import type { Dataset } from '../data/dataset.ts';
import { type Network, weightCount } from '../network/network.ts';
import type { Recipe } from '../options/fit.ts';
import { newtonWork } from '../training/newton/work.ts';
import { policy } from './policy.ts';

type TableSize = Pick<Dataset, 'rows' | 'inputs' | 'outputs'>;

/** At normal effort. It grows as the cube of the rows on a small table, rests, and then grows in step with them. */
export function workFor({ rows, inputs, outputs }: TableSize): number {
  const { table, row, most } = policy.budget;
  const small =
    table *
    Math.min(
      1,
      Math.max(1 / policy.budget.leastPart, (rows / policy.budget.shortRows) ** 3) *
        Math.max(1, (inputs + outputs) / policy.budget.columns),
    );
  const long =
    row * rows * Math.min(1, rows / policy.budget.fullRateRows) * Math.max(1, outputs / policy.budget.outputs);
  return Math.min(most, Math.max(small, long));
}

/** A multiple of the normal budget. */
export const effortOf = ({ effort = 'normal' }: Pick<Recipe, 'effort'>): number =>
  effort === 'normal' ? 1 : policy.budget.efforts[effort];

export const searchRows = (network: Network): number =>
  Math.max(policy.newton.sampleRows, policy.newton.valuesPerWeight * weightCount(network));

export const searchStepWork = (network: Network, { rows, outputs }: Omit<TableSize, 'inputs'>): number =>
  newtonWork(network, { rows: Math.min(rows, searchRows(network)), outputs });

/** Whether one descent by second-order steps on this shape takes no more than `share` of the normal budget. */
export const canSearch = (table: TableSize, network: Network, share: number): boolean =>
  policy.newton.steps * searchStepWork(network, table) <= share * workFor(table);

/** On a long table, kernel units know only some of the rows and every candidate is expensive. */
export const isLong = ({ rows }: Pick<Dataset, 'rows'>): boolean => rows >= policy.budget.longRows;

/** Whether an error, as a share of a constant's, is too large for a close fit to be within reach. */
export const isNoisy = (error: number): boolean => error > policy.noise.noisy;

import { argMax, indices } from '../core/arrays.ts';
import { sampleOf } from './folds.ts';
import { neighbourTree, squaredDistance, treeRows } from './search/neighbours.ts';
import type { Study } from './study.ts';

const STANDARD_ERRORS = 1.7;

/**
 * Whether a classifier with this error rate has taken an intricate pattern, such as two spirals, for noise.
 * Noise alone causes no more errors than copying the label of the nearest row does (Cover and Hart).
 */
export function hasMissedStructure(study: Study, errorRate: number): boolean {
  const data = sampleOf(study.data, indices(study.data.rows), treeRows(study.data), study.random);
  const { x, y, rows, inputs, outputs } = data;
  const edges = neighbourTree(data);
  const classOf = (row: number) => argMax(y.subarray(row * outputs, (row + 1) * outputs));
  const [distances, differs] = [new Float64Array(rows).fill(Infinity), new Uint8Array(rows)];
  edges.forEach((row, at) => {
    const other = edges[at ^ 1];
    const distance = squaredDistance(x, inputs, row, other);
    if (distance < distances[row]) [distances[row], differs[row]] = [distance, Number(classOf(row) !== classOf(other))];
  });
  const nearestRate = differs.reduce((all, wrong) => all + wrong, 0) / rows;
  return errorRate - nearestRate > STANDARD_ERRORS * Math.sqrt((2 * errorRate * (1 - errorRate) + 0.1) / rows);
}

import { indices } from '../core/arrays.ts';
import type { Dataset } from './dataset.ts';

/** Pairs of rows, one after the other. */
export type Edges = Int32Array;

export function squaredDistance(x: Dataset['x'], inputs: number, a: number, b: number): number {
  let total = 0;
  for (let i = 0; i < inputs; i++) total += (x[a * inputs + i] - x[b * inputs + i]) ** 2;
  return total;
}

/** The shortest tree that joins the rows by their inputs (Prim). It links each row to its nearest, and spans every gap. */
export function neighbourTree({ x, rows, inputs }: Dataset): Edges {
  const edges = new Int32Array(2 * (rows - 1));
  if (inputs === 1) {
    const order = indices(rows).sort((a, b) => x[a] - x[b]);
    return edges.map((_, at) => order[(at + 1) >> 1]);
  }
  const outside = indices(rows);
  const [distances, nearest] = [new Float64Array(rows).fill(Infinity), new Int32Array(rows)];
  for (let left = rows - 1; left > 0; left--) {
    const joined = outside[left];
    let next = 0;
    for (let place = 0; place < left; place++) {
      const row = outside[place];
      const distance = squaredDistance(x, inputs, row, joined);
      if (distance < distances[row]) {
        distances[row] = distance;
        nearest[row] = joined;
      }
      if (distances[row] < distances[outside[next]]) next = place;
    }
    edges.set([outside[next], nearest[outside[next]]], 2 * (left - 1));
    [outside[next], outside[left - 1]] = [outside[left - 1], outside[next]];
  }
  return edges;
}

const MOST_COMPARISONS = 2.5e7;

/** The most rows for which the tree is cheap. */
export const treeRows = ({ inputs }: Dataset): number =>
  inputs === 1 ? Infinity : Math.floor(Math.sqrt(MOST_COMPARISONS / inputs));

const MOST_CANDIDATES = 3000;

/** The rows nearest to one row, which is among them. A long table is sampled. */
export function nearestRows({ x, rows, inputs }: Dataset, row: number, count: number): number[] {
  const nearest: { other: number; distance: number }[] = [];
  for (let other = 0; other < rows; other += Math.ceil(rows / MOST_CANDIDATES)) {
    const distance = squaredDistance(x, inputs, row, other);
    if (nearest.length === count && distance >= nearest[count - 1].distance) continue;
    nearest.splice(nearest.findLastIndex((own) => own.distance <= distance) + 1, 0, { other, distance });
    nearest.length = Math.min(nearest.length, count);
  }
  return nearest.map(({ other }) => other);
}

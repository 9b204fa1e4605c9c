import { indices } from '../core/arrays.ts';
import type { Dataset } from './dataset.ts';

/** Pairs of rows, one after the other. */
export type Edges = Int32Array;

export function squaredDistance(x: Dataset['x'], inputs: number, a: number, b: number): number {
  let total = 0;
  for (let i = a * inputs, j = b * inputs, end = i + inputs; i < end; i++, j++) {
    const gap = x[i] - x[j];
    total += gap * gap;
  }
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
  const [nearest, distances] = [new Int32Array(count).fill(-1), new Float64Array(count).fill(Infinity)];
  const stride = Math.ceil(rows / MOST_CANDIDATES);
  for (let other = 0; other < rows; other += stride) {
    const distance = squaredDistance(x, inputs, row, other);
    if (distance >= distances[count - 1]) continue;
    let at = count - 1;
    for (; at > 0 && distances[at - 1] > distance; at--) {
      distances[at] = distances[at - 1];
      nearest[at] = nearest[at - 1];
    }
    distances[at] = distance;
    nearest[at] = other;
  }
  return Array.from(nearest).filter((other) => other >= 0);
}

/** Points between the rows: in the boxes that neighbouring rows span, so never far outside what the table covers. */

import { indices, levelsOf, quantile } from '../core/arrays.ts';
import type { Random } from '../core/random.ts';
import { type Dataset, someRows } from './dataset.ts';
import { nearestRows } from './neighbours.ts';

export interface RegionPlan {
  readonly count: number;
  readonly random: Random;
  /** The features that may take values between those of two rows. The others keep one row's. */
  readonly free: readonly number[];
}

/** Neighbours are looked for among so many rows. */
const MOST_CANDIDATES = 4000;

/** Each row's rank in each feature, scaled so that a step to a neighbour is about 1 in all, also on a lopsided grid. */
function ranksOf({ x, rows, inputs }: Dataset): Float64Array {
  const columns = Array.from(indices(inputs), (i) => Float64Array.from(indices(rows), (row) => x[row * inputs + i]));
  const levels = columns.map((values) => levelsOf(values));
  const ranks = new Float64Array(rows * inputs);
  let [cells, left] = [rows, inputs];
  for (const i of indices(inputs).sort((a, b) => levels[a].length - levels[b].length)) {
    const steps = Math.max(1, Math.min(levels[i].length, cells ** (1 / left--)));
    cells /= steps;
    const rankOf = new Map(Array.from(levels[i], (value, rank) => [value, (rank * steps) / levels[i].length]));
    for (let row = 0; row < rows; row++) ranks[row * inputs + i] = rankOf.get(columns[i][row]) as number;
  }
  return ranks;
}

/** Their features, row by row. */
export function pointsBetween(whole: Dataset, { count, random, free }: RegionPlan): Float64Array {
  const data = someRows(whole, MOST_CANDIDATES);
  const { x, rows, inputs } = data;
  const ranks = { ...data, x: ranksOf(data) };
  const reach = Math.min(rows, 3 ** Math.min(3, free.length));
  const points = new Float64Array(count * inputs);
  const anchors = random.shuffle(indices(rows)).subarray(0, count);
  anchors.forEach((row, first) => {
    const near = nearestRows(ranks, row, reach).filter((other) => other !== row);
    for (let point = first; point < count; point += anchors.length) {
      const [a, b] = [0, 1].map(() => near[random.below(near.length)] ?? row);
      points.set(x.subarray(row * inputs, (row + 1) * inputs), point * inputs);
      for (const i of free) {
        // A neighbour on a grid may differ in one input alone, so a second one opens the others.
        const other = x[a * inputs + i] === x[row * inputs + i] ? b : a;
        points[point * inputs + i] += random.uniform() * (x[other * inputs + i] - x[row * inputs + i]);
      }
    }
  });
  return points;
}

/**
 * By how many gaps a column's values stop short of each end of the range that they were drawn from. That is one for
 * random draws, half for a Latin hypercube, whose values never repeat, and none for levels that were chosen.
 */
export function gapsToEnds(levels: Float64Array, rows: number): number {
  // Chosen values are few, or have gaps like their neighbours'.
  const logGaps = levels.subarray(1).map((level, at) => Math.log(level - levels[at]));
  const jumps = logGaps.subarray(1).map((own, at) => Math.abs(own - logGaps[at]));
  if (jumps.length <= 3) return 0;
  return quantile(jumps, 0.5) > Math.LN2 / 2 ? 1 : levels.length === rows ? 0.5 : 0;
}

/**
 * Points whose features are drawn apart from each other, each as its values are spread. They reach as far beyond the rows as
 * `gapsToEnds` says. A lone feature is a curve, which ends where its rows do.
 */
export function pointsInBox(whole: Dataset, { count, random, free }: RegionPlan): Float64Array {
  const { x, rows, inputs } = someRows(whole, MOST_CANDIDATES);
  const anchors = indices(count).map(() => random.below(rows));
  const points = new Float64Array(count * inputs).map(
    (_, at) => x[anchors[Math.floor(at / inputs)] * inputs + (at % inputs)],
  );
  for (const i of free) {
    const levels = levelsOf(Array.from(indices(rows), (row) => x[row * inputs + i]));
    const last = levels.length - 1;
    if (last < 2) continue;
    const margin = free.length > 1 ? gapsToEnds(levels, rows) : 0;
    // Beyond the ends, a gap is the mean of the nearest few.
    const reach = Math.min(3, last);
    random.shuffle(indices(count)).forEach((stratum, point) => {
      const rank = ((stratum + 0.5) / count) * (last + 2 * margin) - margin;
      const [from, to] =
        rank < 0 ? [0, reach] : rank >= last ? [last - reach, last] : [Math.floor(rank), Math.floor(rank) + 1];
      points[point * inputs + i] = levels[from] + ((rank - from) / (to - from)) * (levels[to] - levels[from]);
    });
  }
  return points;
}

/** The levels at which a designed column was set. */
import { policy } from '../../auto/policy.ts';
import { indices, largest, quantile } from '../../core/arrays.ts';
import { type Partition, sizesOf } from '../distinct.ts';

/** In rising order. A missing value has the level -1. */
export interface Levels extends Partition {
  readonly values: Float64Array;
}

/** A level begins above each cut. */
function levelsAt(values: ArrayLike<number>, cuts: ArrayLike<number>): Levels {
  const of = indices(values.length).map((row) => {
    let [low, high] = [0, cuts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (values[row] > cuts[middle]) low = middle + 1;
      else high = middle;
    }
    return Number.isNaN(values[row]) ? -1 : low;
  });
  const count = cuts.length + 1;
  const [sizes, means] = [sizesOf({ of, count }), new Float64Array(count)];
  for (let row = 0; row < of.length; row++) if (of[row] >= 0) means[of[row]] += values[row] / sizes[of[row]];
  return { of, count, values: means };
}

export function areEven(sizes: ArrayLike<number>): boolean {
  const all = Array.from(sizes);
  const mean = all.reduce((total, size) => total + size, 0) / all.length;
  const variance = all.reduce((total, size) => total + (size - mean) ** 2, 0) / all.length;
  return mean >= 2 && variance <= (policy.layout.unevenness * mean) ** 2;
}

const sizesBetween = (ends: number[], total: number) =>
  [...ends, total - 1].map((end, at) => end - (ends[at - 1] ?? -1));

/** The places in sorted values after which a clear gap opens, if such gaps part them evenly. */
function clearGaps(sorted: Float64Array): number[] | undefined {
  const gaps = sorted.subarray(1).map((value, at) => value - sorted[at]);
  const widest = gaps.toSorted().reverse();
  for (let count = 1; 2 * count < sorted.length && widest[count] > 0; count++) {
    if (widest[count - 1] < policy.layout.gap * widest[count]) continue;
    const ends = Array.from(indices(gaps.length).filter((at) => gaps[at] > widest[count]));
    const widths = [...ends, gaps.length].map((end, at) => sorted[end] - sorted[(ends[at - 1] ?? -1) + 1]);
    const isTight = quantile(widths, 0.5) < widest[count - 1];
    if (isTight && areEven(sizesBetween(ends, sorted.length))) return ends;
  }
  return undefined;
}

/** Whether each level's rows stand together, as the lines of a run do. */
export const standTogether = ({ of, count }: Partition) =>
  of.reduce((changes, level, row) => changes + Number(level !== of[row - 1]), 0) === count;

/** Levels that are repeated exactly or, as a measured set-point is, with a little scatter. A grid with holes has `uneven` ones. */
export function levelsOf(values: Float64Array, { exact = false, uneven = false } = {}): Levels | undefined {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const scattered = exact
    ? undefined
    : (clearGaps(sorted) ?? (sorted[0] > 0 ? clearGaps(sorted.map(Math.log)) : undefined));
  const ends = scattered ?? Array.from(indices(sorted.length - 1 || 0).filter((at) => sorted[at] < sorted[at + 1]));
  if (ends.length === 0 || 2 * (ends.length + 1) > sorted.length) return undefined;
  const levels = levelsAt(
    values,
    ends.map((end) => sorted[end]),
  );
  const sizes = sizesBetween(ends, sorted.length);
  const areRuns = quantile(sizes, 0.5) > 2 && 2 * largest(sizes) < sorted.length && standTogether(levels);
  return uneven || areEven(sizes) || areRuns ? levels : undefined;
}

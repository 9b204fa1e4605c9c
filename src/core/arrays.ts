/** 0, 1, … `count` - 1. */
export function indices(count: number): Int32Array {
  const all = new Int32Array(count);
  for (let i = 0; i < count; i++) all[i] = i;
  return all;
}

export function pick(values: ArrayLike<number>, at: ArrayLike<number>): Float64Array {
  const picked = new Float64Array(at.length);
  for (let i = 0; i < at.length; i++) picked[i] = values[at[i]];
  return picked;
}

/** The positions of the values that are not 0. */
export const nonZero = (values: Float64Array): Int32Array => indices(values.length).filter((i) => values[i] !== 0);

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** The position of the first largest value. */
export function argMax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** The position of the first smallest value. */
export function argMin(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] < values[best]) best = i;
  return best;
}

export const largest = (values: ArrayLike<number>): number => values[argMax(values)];
export const smallest = (values: ArrayLike<number>): number => values[argMin(values)];

/** Whether the values only rise or only fall. */
export const isStrictlyOrdered = (values: ArrayLike<number>): boolean =>
  [1, -1].some((sign) => indices(values.length).every((at) => at === 0 || sign * (values[at] - values[at - 1]) > 0));

/** One column of values that are `width` to a row. A lone column is not copied. */
export function columnOf(values: Float64Array, width: number, column: number): Float64Array {
  if (width === 1) return values;
  const own = new Float64Array(values.length / width);
  for (let row = 0; row < own.length; row++) own[row] = values[row * width + column];
  return own;
}

/** Interpolates between neighbouring values; `share` 0.5 gives the median. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(values).sort();
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)];
  return below + (position % 1) * (sorted[Math.ceil(position)] - below);
}

export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

/** One after the other. */
export function joined(parts: readonly ArrayLike<number>[]): Float64Array {
  const all = new Float64Array(sum(parts.map(({ length }) => length)));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

/** The different values, in rising order. */
export const levelsOf = (values: Iterable<number>): Float64Array => Float64Array.from(new Set(values)).sort();

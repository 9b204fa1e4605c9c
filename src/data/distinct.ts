import { indices, pick } from '../core/arrays.ts';
import { type Dataset, subset } from './dataset.ts';

/** Each row's part, numbered from 0. */
export interface Partition {
  readonly of: Int32Array;
  readonly count: number;
}

const cell = new Float64Array(1);
const bits = new Int32Array(cell.buffer);

/** Splits each part by a value. Parts are numbered in order of first appearance, and NaN equals NaN. */
function refined(parts: Int32Array, values: ArrayLike<number>): Partition {
  const of = new Int32Array(parts.length);
  // Open addressing on typed arrays: a Map would take ten times the memory on a million rows.
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * parts.length + 2))).fill(-1);
  const [mask, shift] = [slots.length - 1, Math.clz32(slots.length) + 1];
  let count = 0;
  for (let row = 0; row < parts.length; row++) {
    const value = values[row] + 0;
    cell[0] = Number.isNaN(value) ? Infinity : value;
    let slot =
      Math.imul(
        Math.imul(bits[1] ^ (bits[1] >>> 15), 0x85ebca6b) ^ bits[0] ^ Math.imul(parts[row], 0x27d4eb2f),
        0x9e3779b9,
      ) >>> shift;
    for (let other = slots[slot]; other >= 0; other = slots[slot]) {
      if (parts[other] === parts[row] && Object.is(values[other] + 0, value)) break;
      slot = (slot + 1) & mask;
    }
    of[row] = slots[slot] < 0 ? count++ : of[slots[slot]];
    if (slots[slot] < 0) slots[slot] = row;
  }
  return { of, count };
}

export function sizesOf({ of, count }: Partition): Int32Array {
  const sizes = new Int32Array(count);
  for (let row = 0; row < of.length; row++) sizes[of[row]]++;
  return sizes;
}

/** The first row of each part. */
export function firstsOf({ of, count }: Partition): Int32Array {
  const firsts = new Int32Array(count);
  for (let row = of.length - 1; row >= 0; row--) firsts[of[row]] = row;
  return firsts;
}

/** Joins the rows that agree in every column. A row that stands alone is not looked at again. */
export function distinctRows(columns: readonly ArrayLike<number>[], rows: number): Partition {
  const labels = indices(rows);
  let [open, parts] = [indices(rows), new Int32Array(rows) as Int32Array];
  // From the middle outwards, since the borders of images tell few apart.
  for (let step = 0; step < columns.length && open.length > 0; step++) {
    const next = refined(parts, pick(columns[(step + (columns.length >> 1)) % columns.length], open));
    const sizes = sizesOf(next);
    const isOpen = (_: number, at: number) => sizes[next.of[at]] > 1;
    [open, parts] = sizes.includes(1) ? [open.filter(isOpen), next.of.filter(isOpen)] : [open, next.of];
  }
  if (open.length === 0) return { of: labels, count: rows };
  for (let at = 0; at < open.length; at++) labels[open[at]] = -1 - parts[at];
  return refined(new Int32Array(rows), labels);
}

/** The weighted mean of each part's rows, for values that are `width` to a row. Missing values stay missing. */
export function meansOf(values: ArrayLike<number>, parts: Partition, weights?: Float64Array, width = 1): Float64Array {
  const [means, totals] = [new Float64Array(parts.count * width), new Float64Array(parts.count)];
  for (let row = 0; row < parts.of.length; row++) {
    const [part, weight] = [parts.of[row], weights?.[row] ?? 1];
    totals[part] += weight;
    // As a running mean, so that equal values come out unchanged.
    for (let i = 0; i < width; i++)
      means[part * width + i] += (values[row * width + i] - means[part * width + i]) * (weight / totals[part]);
  }
  return means;
}

/** The total weight of each part, scaled to a mean of 1. So neither a repeat nor a weight claims to be more evidence. */
export function weightsOf(parts: Partition, weights?: Float64Array): Float64Array {
  const totals = new Float64Array(parts.count);
  for (let row = 0; row < parts.of.length; row++) totals[parts.of[row]] += weights?.[row] ?? 1;
  const mean = totals.reduce((all, total) => all + total, 0) / parts.count;
  return totals.map((total) => total / mean);
}

/** One row for each part, at its mean and with its total weight. */
export function merged(data: Dataset, parts: Partition): Dataset {
  const weights = weightsOf(parts, data.weights);
  if (parts.count === data.rows) return data.weights ? { ...data, weights } : data;
  const mean = (values: ArrayLike<number>, width: number) => meansOf(values, parts, data.weights, width);
  return { ...subset(data, firstsOf(parts)), x: mean(data.x, data.inputs), y: mean(data.y, data.outputs), weights };
}

/** The weighted mean of all rows. */
export const meanRow = (values: ArrayLike<number>, width: number, weights?: Float64Array): Float64Array =>
  meansOf(values, { of: new Int32Array(values.length / width), count: 1 }, weights, width);

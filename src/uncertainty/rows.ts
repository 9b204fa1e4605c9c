import { pick } from '../core/arrays.ts';
import type { RawColumns } from '../data/match.ts';

export const rowsOf = (columns: RawColumns, rows: ArrayLike<number>): Float64Array[] =>
  columns.map((values) => pick(values, rows));

/** Some neighbouring rows, without a copy. */
export const rowRange = (columns: RawColumns, first: number, count: number): RawColumns =>
  columns.map((values) => values.subarray(first, first + count));

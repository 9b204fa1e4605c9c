/** Gross outliers: cells so far outside their column that they are no measurements: slips, and sentinels such as -999. */
import { policy } from '../auto/policy.ts';
import { indices, pick, quantile } from '../core/arrays.ts';
import { evenSample } from '../core/scattered.ts';
import { counted, figure, quoted } from '../core/words.ts';
import { describeNumbers } from './learn-encoding.ts';
import { type Column, Table } from './table.ts';

/** What loggers and databases write for "unknown". */
export const isSentinel = (value: number): boolean =>
  /^-?(9{2,}(\.9+)?|3276[78]|65535|214748364[78])$/.test(String(value)) || Math.abs(value) >= 1e30;

/** The least of the outliers at the top of a sorted column. */
function cutAbove(sorted: Float64Array): number {
  const { length } = sorted;
  const low = sorted.find((value, at) => at >= policy.outliers.slips * length && !isSentinel(value)) ?? sorted[0];
  const typical = quantile(sorted.filter((value) => value !== 0).map(Math.abs), policy.outliers.mostShare);
  for (let at = length >> 1; at < length; at++) {
    const [inner, value] = [sorted[at - 1], sorted[at]];
    const [gap, range] = [value - inner, inner - low];
    if (!(range > 0 && gap > policy.outliers.sentinelGap * range)) continue;
    // In a column that spans decades, a wide gap at the top is usual.
    const size = Math.max(Math.abs(inner), Math.abs(low));
    const isUsual = size > policy.outliers.ratio * typical && Math.abs(value) / size < size / typical;
    const isSlip =
      length - at <= Math.max(1, policy.outliers.slips * length) && gap > policy.outliers.ratio * range && !isUsual;
    if (isSlip || (isSentinel(value) && (!isUsual || value === sorted[at + 1]))) return value;
  }
  return Infinity;
}

export function outlyingRows(values: Float64Array): Int32Array {
  const { min, max } = describeNumbers(values);
  const sample = pick(values, evenSample(values.length, policy.sample.quadratic)).filter(Number.isFinite);
  const bulk = quantile(sample, 1 - policy.outliers.mostShare) - quantile(sample, policy.outliers.mostShare);
  const isOrdinary = max - min <= policy.outliers.ratio * bulk && !isSentinel(min) && !isSentinel(max);
  if (sample.length < policy.outliers.fewestRows || isOrdinary) return new Int32Array();
  const sorted = values.filter(Number.isFinite).sort();
  const [above, below] = [cutAbove(sorted), -cutAbove(sorted.map((value) => -value).reverse())];
  return indices(values.length).filter((row) => values[row] >= above || values[row] <= below);
}

/** Cells by their place and value, such as: line 7, "load" (-999). */
export function describeCells(cells: readonly { place: string; name: string; value: number }[]): string {
  const shown = cells.slice(0, 20).map(({ place, name, value }) => `${place} (${quoted(name)} is ${figure(value, 6)})`);
  return shown.join(', ') + (cells.length > shown.length ? ` and ${cells.length - shown.length} more` : '');
}

/** The table without the rows in which these inputs are gross outliers or, if those are many, with gaps in their place. */
export function withoutOutlyingInputs(table: Table, inputs: readonly Column[]): { table: Table; notes: string[] } {
  const found = inputs.flatMap((column) => {
    if (column.kind !== 'number' || !(column.values instanceof Float64Array)) return [];
    const rows = outlyingRows(column.values);
    return rows.length > 0 ? [{ column, rows, values: column.values }] : [];
  });
  if (found.length === 0) return { table, notes: [] };
  const spoilt = new Set(found.flatMap(({ rows }) => [...rows]));
  const areFew = spoilt.size <= policy.outliers.mostShare * table.rows;
  const cells = found.flatMap(({ column: { name }, rows, values }) =>
    Array.from(rows, (row) => ({ row, place: table.placeOf(row), name, value: values[row] })),
  );
  const named = describeCells(cells.sort((a, b) => a.row - b.row));
  const notes = areFew
    ? [`Left out ${counted(spoilt.size, 'row')} with an input far outside its column: ${named}.`]
    : [`Took ${counted(cells.length, 'cell')} as missing, since each lies far outside its column: ${named}.`];
  if (areFew) return { table: table.take(indices(table.rows).filter((row) => !spoilt.has(row))), notes };
  const columns = table.columns.map((column) => {
    const own = found.find((it) => it.column === column);
    if (!own) return column;
    const values = own.values.slice();
    for (const row of own.rows) values[row] = Number.NaN;
    return { ...own.column, values };
  });
  return { table: new Table(table.source, table.rows, columns, table.details), notes };
}

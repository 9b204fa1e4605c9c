/** A lookup table as it is printed: one input down the first column, another along the header, and values between. */
import { indices } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { quoted } from '../core/words.ts';
import { headingsOf } from '../data/lookup-table.ts';
import { type Column, Table } from '../data/table.ts';
import { asNumbers } from '../data/views.ts';
import type { ReadOptions } from '../options/read.ts';

function headerValues(table: Table, decimal: ReadOptions['decimal']): number[] {
  const values = headingsOf(table, decimal);
  const word = values.findIndex(Number.isNaN);
  if (word < 0 || table.details.headerless) return values;
  throw new InputError(
    `${table.source} has the heading ${quoted(table.columns[word + 1].name)}, and with --grid each must be a number.`,
  );
}

/** A corner such as "rpm \ load" names both inputs. A slash is as likely part of a unit. */
function axisNames({ columns: [axis], details }: Table): string[] | undefined {
  const words = axis.kind === 'text' ? axis : axis.words;
  const corner = details.headerless ? (words?.texts[words.codes[0]] ?? '') : axis.name;
  const names = corner.split(/\\+/).map((name) => name.trim());
  return names.length === 2 && !names.includes('') ? names : undefined;
}

/** Whether the corner says that the table is a grid. */
export const declaresGrid = (table: Table, { decimal }: ReadOptions): boolean =>
  table.columns.length > 2 && !headingsOf(table, decimal).some(Number.isNaN) && axisNames(table) !== undefined;

/** One row for each cell, with its two inputs and then its value. */
export function unpivot(table: Table, { decimal, grid }: ReadOptions): Table {
  const [axis, ...others] = table.columns;
  if (others.length === 0) throw new InputError(`${table.source} has only one column, so it is no grid.`);
  const cells = others.map((column) => asNumbers(table, column));
  // A header of numbers alone was read as the first row.
  const first = table.details.headerless ? 1 : 0;
  const across = headerValues(table, decimal);
  const rows = indices((table.rows - first) * others.length).map((at) => first + Math.floor(at / others.length));
  const down = Table.from({ ...table, columns: [axis] }).take(rows);
  const [rowName, columnName] = axisNames(table) ?? ['row', 'column'];
  const numbers = (name: string, at: (row: number, column: number) => number): Column => ({
    kind: 'number',
    name,
    values: Float64Array.from(rows, (row, i) => at(row, i % others.length)),
  });
  const columns = [
    { ...down.columns[0], name: rowName },
    numbers(columnName, (_, column) => across[column]),
    numbers('value', (row, column) => cells[column][row]),
  ];
  const notes = table.notes.filter((note) => !note.startsWith('No header'));
  if (!grid)
    notes.push(`Read as a lookup table of ${quoted(rowName)} and ${quoted(columnName)}; --no-grid changes that.`);
  return new Table(table.source, rows.length, columns, { ...down.details, heading: 1, headerless: false, notes });
}

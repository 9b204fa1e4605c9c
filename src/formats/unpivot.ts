/** A lookup table as it is printed: one input down the first column, another along the header, and values between. */
import { indices } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { quoted } from '../core/words.ts';
import { readNumber } from '../data/numerals.ts';
import { type Column, Table } from '../data/table.ts';
import { asNumbers, asText } from '../data/views.ts';
import type { ReadOptions } from '../options/columns.ts';

/** A corner such as "rpm \ load" names both inputs. A slash is as likely part of a unit. */
function axisNames(corner: string): [string, string] {
  const names = corner.split('\\').map((name) => name.trim());
  return names.length === 2 && !names.includes('') ? [names[0], names[1]] : ['row', 'column'];
}

function headerValues({ source, columns }: Table, decimal: ReadOptions['decimal']): number[] {
  const names = columns.slice(1).map(({ name }) => name);
  const mark = decimal ?? (names.some((name) => /,(\d\d?|\d{4,})$/.test(name)) ? 'comma' : 'point');
  return names.map((name) => {
    const value = readNumber(name, mark);
    if (!Number.isNaN(value)) return value;
    throw new InputError(`${source} has the heading ${quoted(name)}, and with --grid each must be a number.`);
  });
}

/** One row for each cell, with its two inputs and then its value. */
export function unpivot(table: Table, { decimal }: ReadOptions): Table {
  const [axis, ...others] = table.columns;
  if (others.length === 0) throw new InputError(`${table.source} has only one column, so it is no grid.`);
  const cells = others.map((column) => asNumbers(table, column));
  // A header of numbers alone was read as the first row.
  const first = table.details.headerless ? 1 : 0;
  const across = first ? cells.map(([value]) => value) : headerValues(table, decimal);
  const rows = indices((table.rows - first) * others.length).map((at) => first + Math.floor(at / others.length));
  const down = Table.from({ ...table, columns: [axis] }).take(rows);
  const { codes, texts } = asText(axis);
  const [rowName, columnName] = axisNames(first ? texts[codes[0]] : axis.name);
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
  return new Table(table.source, rows.length, columns, { ...down.details, headerless: false, notes });
}

/** Rows as the library takes them. */
import { InputError } from '../core/errors.ts';
import { counted } from '../core/words.ts';
import { Table } from './table.ts';
import { TableBuilder } from './table-builder.ts';

/** `null` and NaN are missing values. */
export type Cell = number | string | boolean | Date | null;
export type Row = Readonly<Record<string, Cell>>;
type Cells = ArrayLike<Cell> | readonly ArrayLike<Cell>[];
/** Rows as objects, or inputs and targets as arrays, whose columns are then named x1, x2, … or just x, and y alike. */
export type Rows = readonly Row[] | { readonly x: Cells; readonly y: Cells } | Table;

const SOURCE = 'The data';
export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);

/** Adds a row, and a column for each key that is new. `absent` stands for the keys that a row lacks. */
export function recordAdder(builder: TableBuilder, absent: null | undefined) {
  const keys: string[] = [];
  const known = new Set<string>();
  return (record: unknown, position: number): void => {
    if (typeof record !== 'object' || record === null || isList(record))
      throw new InputError(
        `${builder.source} ${builder.unit} ${position} is not an object with a value for each column.`,
      );
    const own = Object.keys(record);
    for (let at = 0; at < own.length; at++) {
      if (known.has(own[at])) continue;
      // A key that earlier rows lacked takes its place in the order, or it would become the default target.
      const index = at === 0 ? 0 : keys.lastIndexOf(own[at - 1]) + 1;
      known.add(own[at]);
      keys.splice(index, 0, own[at]);
      builder.addColumn(own[at], index);
      for (let row = 0; row < builder.rows; row++) builder.add(index, absent);
    }
    builder.startRow(position);
    for (let index = 0; index < keys.length; index++)
      builder.add(index, Object.hasOwn(record, keys[index]) ? (record as Row)[keys[index]] : absent);
  };
}

function tableOfArrays(x: ArrayLike<unknown>, y: ArrayLike<unknown>): { table: Table; targets: string[] } {
  if (x.length !== y.length) throw new InputError(`x has ${counted(x.length, 'row')} and y has ${y.length}.`);
  const cellsOf = (row: unknown) => (isList(row) ? row : [row]);
  const parts = Object.entries({ x, y }).map(([prefix, rows]) => {
    const { length } = cellsOf(rows[0]);
    return { prefix, rows, names: Array.from({ length }, (_, at) => (length > 1 ? `${prefix}${at + 1}` : prefix)) };
  });
  const builder = new TableBuilder(SOURCE, [...parts[0].names, ...parts[1].names]);
  for (let row = 0; row < x.length; row++) {
    builder.startRow();
    let index = 0;
    for (const { prefix, rows, names } of parts) {
      const cells = cellsOf(rows[row]);
      if (cells.length !== names.length)
        throw new InputError(
          `${SOURCE} row ${row + 1} has ${counted(cells.length, 'value')} in ${prefix}, and row 1 has ${names.length}. Use null where a value is unknown.`,
        );
      for (let at = 0; at < cells.length; at++) builder.add(index++, cells[at]);
    }
  }
  return { table: builder.finish(), targets: parts[1].names };
}

/** The table, and the targets where the form of the rows says which they are. */
export function tableOfRows(rows: Rows): { table: Table; targets?: string[] } {
  if (rows instanceof Table) return { table: rows };
  if (!Array.isArray(rows)) {
    const { x, y } = (rows ?? {}) as { x?: unknown; y?: unknown };
    if (isList(x) && isList(y)) return tableOfArrays(x, y);
    throw new InputError('The data must be an array of objects, or { x, y } with an array in each.');
  }
  const builder = new TableBuilder(SOURCE, []);
  const add = recordAdder(builder, undefined);
  for (let row = 0; row < rows.length; row++) add(rows[row], row + 1);
  return { table: builder.finish() };
}

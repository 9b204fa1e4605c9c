/** Rows to predict, as raw values. Plain ones are read directly; any other goes through a table, which checks it. */
import { InputError } from '../core/errors.ts';
import { counted, listed } from '../core/words.ts';
import type { Encoding } from '../data/encoding.ts';
import { type RawColumns, rawInputs } from '../data/match.ts';
import { type Cell, isList, type Row, tableOfRows } from '../data/rows.ts';
import { Table } from '../data/table.ts';

/** An object with a value for each input, or the inputs in the model's order. */
export type InputRow = Row | readonly Cell[] | Float64Array | Float32Array | Uint8Array;
export type InputRows = readonly InputRow[] | Table;

export interface Inputs {
  readonly columns: RawColumns;
  readonly rows: number;
  placeOf(row: number): string;
}

export function isMany(rows: InputRow | InputRows): rows is InputRows {
  if (!Array.isArray(rows)) return rows instanceof Table;
  const first: unknown = rows[0];
  return rows.length === 0 || (typeof first === 'object' && first !== null && !(first instanceof Date));
}

export class InputReader {
  private readonly names: readonly string[];
  /** For each input that is a category, the index of each name. */
  private readonly indices: readonly (ReadonlyMap<unknown, number> | undefined)[];

  constructor(private readonly encoding: Encoding) {
    // A name that has been a key is interned, and then is found faster.
    this.names = encoding.inputs.map(({ name }) => Object.keys({ [name]: 0 })[0]);
    this.indices = encoding.inputs.map((input) =>
      input.kind === 'category' ? new Map(input.categories.map((name, index) => [name, index])) : undefined,
    );
  }

  /** Writes a row of finite numbers and known categories, `step` apart from `at` on. False for any other row. */
  readPlain(row: InputRow, into: Float64Array, at = 0, step = 1): boolean {
    const { names, indices } = this;
    const inOrder = isList(row);
    if (inOrder ? row.length !== names.length : typeof row !== 'object' || row === null) return false;
    for (let i = 0; i < names.length; i++) {
      const cell = inOrder ? row[i] : (row as Row)[names[i]];
      const categories = indices[i];
      const value = categories === undefined ? cell : categories.get(cell);
      if (!Number.isFinite(value)) return false;
      into[at + i * step] = value as number;
    }
    return true;
  }

  table(rows: InputRows): Table {
    if (rows instanceof Table) return rows;
    if (!Array.isArray(rows)) throw new InputError('The data must be an array of rows, or a table.');
    const { names } = this;
    const named = rows.map((row, index): Row => {
      if (!isList(row)) return row as Row;
      if (row.length === names.length) return Object.fromEntries(names.map((name, i) => [name, row[i] as Cell]));
      throw new InputError(
        `The data row ${index + 1} has ${counted(row.length, 'value')}, and the model takes ${names.length}: ${listed(names)}. Give each row an array of its own, with null where a value is unknown.`,
      );
    });
    return tableOfRows(named).table;
  }

  read(rows: InputRows): Inputs {
    const plain = Array.isArray(rows) ? this.readAllPlain(rows) : undefined;
    if (plain) return plain;
    const table = this.table(rows);
    const placeOf = (row: number) => `${table.source} ${table.placeOf(row)}`;
    return { columns: rawInputs(table, this.encoding), rows: table.rows, placeOf };
  }

  private readAllPlain(all: readonly InputRow[]): Inputs | undefined {
    const rows = all.length;
    const values = new Float64Array(rows * this.names.length);
    for (let row = 0; row < rows; row++) if (!this.readPlain(all[row], values, row, rows)) return undefined;
    const columns = this.names.map((_, input) => values.subarray(input * rows, (input + 1) * rows));
    return { columns, rows, placeOf: (row) => `The data row ${row + 1}` };
  }
}

import { InputError } from '../core/errors.ts';
import { quoted } from '../core/words.ts';
import type { Shape } from '../network/network.ts';

/** Each row's position in `texts`. */
export interface Words {
  readonly codes: Int32Array;
  readonly texts: readonly string[];
}

interface Named {
  readonly name: string;
  /** The message for whoever uses this column. A fault in a column that is left out stops nobody. */
  readonly fault?: string;
}

export interface NumberColumn extends Named {
  readonly kind: 'number';
  /** NaN where the cell is no number. Read these through `asNumbers`, which refuses stray words. */
  readonly values: Float64Array | Uint8Array;
  /** What stands in the cells that are no number. The other rows have the code -1. */
  readonly words?: Words;
  /** Set where the source wrote dates, which the values count in days. */
  readonly isDate?: boolean;
}

export interface TextColumn extends Named, Words {
  readonly kind: 'text';
}

export type Column = NumberColumn | TextColumn;

export interface TableDetails {
  /** What the source counts in, such as "line", and each row's number there. Rows count from 1 if absent. */
  readonly unit?: string;
  readonly positions?: Int32Array;
  /** Set where each row is one cell of a lookup table: the position of the column that holds its heading. */
  readonly heading?: number;
  /** Whether the source gave no column names. */
  readonly headerless?: boolean;
  /** Set where each row is an image, pixel by pixel. */
  readonly shape?: Shape;
  /** What the reader assumed or skipped, as sentences. */
  readonly notes?: readonly string[];
}

/** What is left of a Table after `postMessage`. */
export type TableData = Pick<Table, 'source' | 'rows' | 'columns' | 'details'>;

function take<Values extends NumberColumn['values'] | Int32Array>(values: Values, rows: ArrayLike<number>): Values {
  const taken = new (values.constructor as new (length: number) => Values)(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = values[rows[i]];
  return taken;
}

/** Texts that no row is left with are dropped. */
function takeWords(words: Words, rows: ArrayLike<number>): Words {
  const renumbered = new Int32Array(words.texts.length).fill(-1);
  const texts: string[] = [];
  const codes = take(words.codes, rows).map((code) => {
    if (code >= 0 && renumbered[code] < 0) renumbered[code] = texts.push(words.texts[code]) - 1;
    return code < 0 ? code : renumbered[code];
  });
  return { codes, texts };
}

const takeColumn = (column: Column, rows: ArrayLike<number>): Column =>
  column.kind === 'text'
    ? { ...column, ...takeWords(column, rows) }
    : { ...column, values: take(column.values, rows), words: column.words && takeWords(column.words, rows) };

/** Data as the user gave it, column by column. */
export class Table {
  constructor(
    readonly source: string,
    readonly rows: number,
    readonly columns: readonly Column[],
    readonly details: TableDetails = {},
  ) {}

  static from({ source, rows, columns, details }: TableData): Table {
    return new Table(source, rows, columns, details);
  }

  get shape(): Shape | undefined {
    return this.details.shape;
  }

  get notes(): readonly string[] {
    return this.details.notes ?? [];
  }

  /** These rows, in this order. They keep their places in the source. */
  take(rows: ArrayLike<number>): Table {
    const positions = Int32Array.from(rows, (row) => this.positionOf(row));
    const columns = this.columns.map((column) => takeColumn(column, rows));
    return new Table(this.source, rows.length, columns, { ...this.details, positions });
  }

  /** Where a row stands in the source, such as "line 41", or "line 41 under 20" for a cell of a lookup table. */
  placeOf(row: number): string {
    const heading = this.columns[this.details.heading ?? -1];
    const cell = heading?.kind === 'number' ? ` under ${heading.values[row]}` : '';
    return `${this.details.unit ?? 'row'} ${this.positionOf(row)}${cell}`;
  }

  cellError(row: number, column: string, problem: string): InputError {
    return new InputError(cellMessage(this.source, this.placeOf(row), column, problem));
  }

  private positionOf(row: number): number {
    return this.details.positions?.[row] ?? row + 1;
  }
}

export const cellMessage = (source: string, place: string, column: string, problem: string): string =>
  `${source} ${place}, column ${quoted(column)}: ${problem}`;

/** A source that has a header at most. Whoever needs only the names can take them from here. */
export class NoRowsError extends InputError {
  constructor(
    readonly source: string,
    readonly names: readonly string[],
  ) {
    super(`${source} has no rows of data.`);
  }
}

/** Builds a table row by row, for every reader. */
import { listed, quoted } from '../core/words.ts';
import { ColumnBuilder, grown } from './column-builder.ts';
import { type DateOrder, daysOf } from './dates.ts';
import { checkSize } from './limits.ts';
import { gapName, tidy } from './names.ts';
import type { DecimalMark } from './numerals.ts';
import { cellMessage, NoRowsError, Table } from './table.ts';

export interface BuildOptions {
  readonly decimal?: DecimalMark;
  readonly dates?: DateOrder;
  /** What the source counts its rows in. */
  readonly unit?: string;
  readonly headerless?: boolean;
  /** The character between cells, which hints at the decimal mark. */
  readonly delimiter?: string;
  /** What the reader has to say so far. */
  readonly notes?: readonly string[];
}

export class TableBuilder {
  readonly columns: ColumnBuilder[] = [];
  readonly names: string[] = [];
  readonly notes: string[];
  rows = 0;
  private positions = new Int32Array(16);

  constructor(
    readonly source: string,
    names: readonly string[],
    private readonly options: BuildOptions = {},
  ) {
    this.notes = [...(options.notes ?? [])];
    for (const name of names) this.addColumn(name);
  }

  get unit(): string {
    return this.options.unit ?? 'row';
  }

  addColumn(name: string, index = this.columns.length): void {
    checkSize(this.source, this.rows, this.columns.length + 1);
    // In a very wide table, a long trial would keep most cells as text.
    const trialRows = index < 1000 ? 256 : 2;
    this.names.splice(index, 0, tidy(name) || gapName(index));
    this.columns.splice(index, 0, new ColumnBuilder(trialRows, this.options.decimal));
  }

  /** Begins a row, to which every column must then add a cell. */
  startRow(position = this.rows + 1): void {
    checkSize(this.source, this.rows + 1, this.columns.length);
    if (this.rows === this.positions.length) this.positions = grown(this.positions);
    this.positions[this.rows++] = position;
  }

  /** Adds a cell of any type to a column. */
  add(index: number, cell: unknown): void {
    const column = this.columns[index];
    const value = cell instanceof Date ? daysOf(cell) : cell;
    if (cell instanceof Date && (value as number) > 1) column.hasDates = true;
    if (typeof value === 'number' && Number.isFinite(value)) column.addNumber(value);
    else if (value === null || Number.isNaN(value)) column.addText('');
    else if (typeof value === 'string') column.addText(value);
    else if (typeof value === 'boolean' || typeof value === 'bigint') column.addText(String(value));
    else {
      const shown = typeof value === 'number' || value === undefined ? String(value) : `a nested ${typeof value}`;
      const problem = `${shown} is neither a finite number nor text. Use null where a value is unknown, or leave the column out.`;
      const place = `${this.unit} ${this.positions[column.rows]}`;
      column.fault ??= cellMessage(this.source, place, this.names[index], problem);
      column.addText('');
    }
  }

  /** The mark for a column whose own cells prove none: that of the other columns, or the format's usual one. */
  private likelyMark(cell: string, shown: ReadonlySet<DecimalMark>): DecimalMark | undefined {
    const { delimiter } = this.options;
    if (shown.size === 1) return [...shown][0];
    if (cell.includes('.')) return delimiter === ';' || shown.size > 1 ? undefined : 'point';
    if (shown.size > 1) return undefined;
    return delimiter === ';' ? 'comma' : delimiter === ',' ? 'point' : undefined;
  }

  finish(): Table {
    const { source, rows, names, notes, options } = this;
    if (rows === 0) throw new NoRowsError(source, names);
    const numeric = this.columns.map((column) => column.holdsNumbers());
    const shown = new Set(this.columns.flatMap((column, index) => (numeric[index] && column.shownMark()) || []));
    const guessed: { name: string; reading: string }[] = [];
    const columns = this.columns.map((column, index) => {
      const name = names[index];
      if (!numeric[index]) return column.text(name);
      const ambiguous = column.shownMark() ? undefined : column.ambiguousCell();
      const mark = ambiguous ? this.likelyMark(ambiguous, shown) : column.shownMark();
      // Nobody needs telling that 1.234 is a little over one.
      if (ambiguous && mark && (ambiguous.includes('.') ? mark === 'comma' : shown.size === 0))
        guessed.push({ name, reading: `${quoted(ambiguous)} was read with a decimal ${mark} in mind` });
      return column.numbers(name, mark, options.dates);
    });
    if (guessed.length > 0)
      notes.push(`In ${listed(guessed.map(({ name }) => name))}, ${guessed[0].reading}; --decimal changes that.`);
    const { unit, headerless } = options;
    return new Table(source, rows, columns, { unit, headerless, notes, positions: this.positions.slice(0, rows) });
  }
}

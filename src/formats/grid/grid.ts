/** Turns the rows of a sheet or a text file into a table, and says what it skips. */
import { indices } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { counted, listed } from '../../core/words.ts';
import { positionalName } from '../../data/names.ts';
import { Table } from '../../data/table.ts';
import { type BuildOptions, TableBuilder } from '../../data/table-builder.ts';
import { findLayout, type Layout } from './layout.ts';
import { endsInTotals, settingsBeside, usedColumns } from './margins.ts';
import { filledCount, type GridRow, hasNoNumber, kindOf, lineOf, Profile, textOf, usedLength } from './profile.ts';
import { Steps } from './steps.ts';
import { isUnitsRow } from './units.ts';

export interface GridOptions extends BuildOptions {
  readonly unit: string;
  /** The header's position, or 0 for none. */
  readonly header?: number;
  /** The position of the last row that is passed over. */
  readonly skip?: number;
}

const SAMPLE_ROWS = 1000;
/** What stands under the table may be this long, or as long as the table. Beyond that it is a table too. */
const MOST_FOOTNOTES = 200;

/** A line less its values, by which a later block's title or header is known. */
const formOf = (row: GridRow): string =>
  lineOf(row)
    .slice(0, 200)
    .replace(/[-+]?\.?\d[^\s,;]*/g, '0')
    .replace(/\s+/g, ' ');

export class Grid {
  readonly layout: Layout;
  readonly builder: TableBuilder;
  private readonly profile: Profile;
  private readonly headerTexts?: string[];
  /** The fewest cells that a row may have, and the most, where the header has spare names. */
  private readonly least: number;
  private readonly most: number;
  /** The forms of the rows above the data. */
  private readonly forms = new Set<string>();
  private readonly steps = new Steps();
  /** Whether a blank line is a row, as it is where a single column has no separator to show an empty cell by. */
  private readonly countsBlankLines: boolean;
  /** Empty rows and rows of words. They are under the table, unless more data follows. */
  private held: GridRow[] = [];
  private footnotes = 0;
  /** The rows of the table that the last row to be added here spans, with the empty ones above it. */
  private gap = { from: 0, to: 0 };
  private readonly skipped = new Map<string, { first: number; count: number }>();

  /** `sample` is the first rows. They are only looked at: each must still be added. */
  constructor(
    private readonly source: string,
    sample: readonly GridRow[],
    private readonly options: GridOptions,
  ) {
    const { unit, skip = 0 } = options;
    const from = Math.max(options.header ?? 0, skip + 1);
    const rows = sample.filter((row) => usedLength(row) > 0 && row.position >= from);
    if (options.header && rows[0]?.position !== options.header)
      throw new InputError(`${source} has nothing in ${unit} ${options.header}. Check --header.`);
    if (rows.length === 0)
      throw new InputError(skip ? `${source} has nothing after ${unit} ${skip}. Check --skip.` : `${source} is empty.`);

    this.profile = new Profile(rows.slice(0, SAMPLE_ROWS), options.delimiter);
    this.layout = findLayout(this.profile, options.header);
    const { header, under, start } = this.layout;
    this.headerTexts = header?.cells.map(textOf);
    const names = this.headerTexts ?? Array.from({ length: this.profile.width }, (_, index) => positionalName(index));
    const written = rows.find(({ position }) => position === header?.position);
    this.least = header ? usedLength(header) : this.profile.used;
    this.most = Math.max(names.length, written && header?.text ? usedLength(written) : 0);
    this.builder = new TableBuilder(source, names, { ...options, headerless: !header });
    const body = this.profile.rows.filter(({ position }) => position >= (header?.position ?? start));
    this.countsBlankLines = names.length === 1 && body.some((row, at) => body[at + 1]?.position === row.position + 1);
    for (const row of rows.filter(({ position }) => position < start)) {
      if (kindOf(row.cells[0]) === 'word') this.forms.add(formOf(row));
      if (row === written) continue;
      const kind = isUnitsRow(this.profile, row) ? 'of units' : 'under the header';
      this.skip(under.includes(row) ? kind : 'above the table', row);
    }
    if (!header && options.header === undefined)
      this.builder.notes.push(
        `No header was found, so the columns are named by position; --header ${start} changes that.`,
      );
  }

  /** Whether a full row that holds a number may go straight to the builder. */
  get takesPlainRows(): boolean {
    return this.held.length === 0;
  }

  add(row: GridRow): void {
    if (row.position < this.layout.start) return;
    if (usedLength(row) === 0) this.addEmpty(row);
    else if (this.profile.isComment(row)) this.skip('of comments', row);
    else if (this.repeatsHeader(row)) this.skipBetweenBlocks('repeating the header', row);
    else if (this.repeatsPreamble(row)) this.skipBetweenBlocks('like those above the table', row);
    else if (this.mayBeFootnote(row) && this.footnotes++ < Math.max(MOST_FOOTNOTES, this.builder.rows))
      this.held.push(row);
    else this.addHeldAnd(row);
  }

  private addHeldAnd(row: GridRow): void {
    const [from, isEmpty] = [this.builder.rows, this.footnotes === 0];
    for (const earlier of this.held.splice(0)) if (this.isRow(earlier)) this.addData(earlier);
    this.footnotes = 0;
    this.addData(row);
    this.gap = { from: isEmpty ? from : this.builder.rows - 1, to: this.builder.rows };
  }

  private addEmpty(row: GridRow): void {
    // In a single column, pandas writes a missing value as "".
    if (this.builder.columns.length === 1 && row.text === '""') this.addHeldAnd(row);
    else if (this.isRow(row) || this.held.length === 0) this.held.push(row);
  }

  /** An empty row inside the table is kept, or every prediction after it would stand beside the wrong row. */
  private isRow(row: GridRow): boolean {
    return usedLength(row) > 0 || row.cells.length > 1 || this.countsBlankLines;
  }

  private repeatsHeader({ cells }: GridRow): boolean {
    const names = this.headerTexts;
    return Boolean(
      names?.every((name, index) => textOf(cells[index]) === name) && names.some((name) => kindOf(name) === 'word'),
    );
  }

  private repeatsPreamble(row: GridRow): boolean {
    const { profile } = this;
    if (kindOf(row.cells[0]) !== 'word' || !this.forms.has(formOf(row))) return false;
    return !profile.fits(row) || profile.isLabelled(row) || profile.count(row).words > 0;
  }

  private mayBeFootnote(row: GridRow): boolean {
    const { profile } = this;
    const startsWithWord = kindOf(row.cells[0]) === 'word';
    if (this.least < 2 || this.builder.rows === 0 || !(startsWithWord || this.footnotes > 0)) return false;
    const [isLone, isPhrase] = [filledCount(row) === 1, /\s/.test(textOf(row.cells[0]))];
    const isFaulty = () => profile.fits(row) && profile.count(row).numbers > 1 && !isPhrase;
    if (this.footnotes > 0 && !isFaulty() && (profile.isLabelled(row) || !profile.fits(row))) return true;
    if (!startsWithWord) return false;
    const isApart = this.held.length > 0 && profile.isLabelled(row);
    if (profile.isSetting(row) || profile.isProse(row)) return true;
    if (isApart && (isPhrase || !profile.fits(row) || hasNoNumber(row))) return true;
    if (profile.fits(row)) return isLone && isPhrase;
    return isLone || (hasNoNumber(row) && profile.numeric.has(0));
  }

  private addData(row: GridRow): void {
    const { builder, options } = this;
    const { cells, position } = row;
    const [width, used] = [builder.columns.length, usedLength(row)];
    if (used > 0 && (cells.length < this.least || used > this.most)) {
      const { header } = this.layout;
      const others = header ? `the header (${options.unit} ${header.position}) has` : 'the others have';
      const wayOut =
        builder.rows === 0
          ? 'Fix the row, or set --skip, --header or --delimiter.'
          : cells.length > width
            ? 'Remove the extra cells, or put quotes round a cell that holds the delimiter.'
            : 'Give each column a cell, empty or NA where the value is unknown.';
      throw new InputError(
        `${this.source} ${options.unit} ${position} has ${counted(cells.length, 'cell')}, and ${others} ${this.least}. ${wayOut}`,
      );
    }
    builder.startRow(position);
    for (let index = 0; index < width; index++) builder.add(index, cells[index] ?? null);
  }

  /** Empty rows beside a block's header are not inside the table. */
  private skipBetweenBlocks(kind: string, row: GridRow): void {
    this.held = this.held.filter((own) => usedLength(own) > 0);
    this.skip(kind, row);
  }

  private skip(kind: string, row: GridRow): void {
    this.steps.note(lineOf(row), this.builder.rows);
    const { first, count } = this.skipped.get(kind) ?? { first: row.position, count: 0 };
    this.skipped.set(kind, { first, count: count + 1 });
  }

  finish(): Table {
    const footnotes = this.held.filter((row) => usedLength(row) > 0);
    // One row is no long run, so it excuses little.
    if (this.builder.rows === 1 && footnotes.length > 1) this.addData(footnotes[0]);
    for (const row of footnotes) this.skip('under the table', row);
    let table = this.builder.finish();
    if (endsInTotals(table)) {
      this.skip('of totals', { position: table.details.positions?.at(-1) ?? table.rows, cells: [] });
      // Empty rows above the totals are not inside the table.
      table = table.take(indices(this.gap.to === table.rows ? this.gap.from : table.rows - 1));
    }
    const { unit } = this.options;
    const notes = Array.from(
      this.skipped,
      ([kind, { first, count }]) =>
        `Skipped ${counted(count, unit)} ${kind} (${count > 1 ? 'first at ' : ''}${unit} ${first}).`,
    );
    const [settings, steps] = [settingsBeside(table), this.steps.columns(table.rows, this.builder.names)];
    if (settings.length > 0) notes.push(`Skipped ${counted(settings.length, 'column')} of settings beside the table.`);
    if (steps.length > 0)
      notes.push(`Made a column of what is set between the rows: ${listed(steps.map(({ name }) => name))}.`);
    const own = usedColumns(table)
      .filter((column) => !settings.includes(column))
      .map((column, index) => (table.details.headerless ? { ...column, name: positionalName(index) } : column));
    const details = { ...table.details, notes: [...notes, ...table.notes] };
    return new Table(table.source, table.rows, [...steps, ...own], details);
  }
}

/** A table from rows that are all at hand. An absent row keeps the numbers of those after it. */
export function tableOfGrid(
  source: string,
  cells: readonly (readonly unknown[] | undefined)[],
  options: GridOptions,
): Table {
  const rows = cells.flatMap((own, index) => (own ? { position: index + 1, cells: own } : []));
  const grid = new Grid(source, rows, options);
  for (const row of rows) grid.add(row);
  return grid.finish();
}

/** What the rows of a sheet or a text file mostly look like, and how one row compares. */
import { isQuantity } from '../../data/cells.ts';
import { isMissing } from '../../data/numerals.ts';
import { COMMENT, DECORATION, longestRun, SETTING } from './run.ts';

export interface GridRow {
  /** The line or row in the source, from 1. */
  readonly position: number;
  readonly cells: readonly unknown[];
  /** The line that the cells were cut from, if there was one. */
  readonly text?: string;
  /** What is wrong with the line's quotes. */
  readonly problem?: string;
}

/** Enough columns to tell a header by, in a table of any width. */
const SAMPLE_COLUMNS = 200;

export function textOf(cell: unknown): string {
  if (cell instanceof Date) return cell.toJSON()?.replace('T00:00:00.000Z', '') ?? '';
  return String(cell ?? '').trim();
}
export const isBlank = (cell: unknown): boolean => textOf(cell) === '';
export const lineOf = ({ text, cells }: GridRow): string => (text ?? cells.map(textOf).join('\t')).trim();
/** The length without the blank cells at the end. */
export const usedLength = ({ cells }: GridRow): number => cells.findLastIndex((cell) => !isBlank(cell)) + 1;
export const filledCount = ({ cells }: GridRow): number => cells.filter((cell) => !isBlank(cell)).length;

export function kindOf(cell: unknown): 'missing' | 'number' | 'word' {
  const text = textOf(cell);
  if (isMissing(text)) return 'missing';
  return isQuantity(text) ? 'number' : 'word';
}

export const hasNoNumber = ({ cells }: GridRow): boolean => cells.every((cell) => kindOf(cell) !== 'number');

export class Profile {
  /** The commonest number of cells in a row, and how many of them are ever filled. */
  readonly width: number;
  readonly used: number;
  readonly columns: number[];
  /** The columns that mostly hold numbers. */
  readonly numeric: Set<number>;
  /** The columns that mostly hold words. */
  private readonly textual: Set<number>;
  /** The long run of like rows, which is surely part of the table. Empty if there is none. */
  readonly run: readonly GridRow[];
  /** Whether blanks or tabs separate the cells, so that names may be cut in another way than the data is. */
  readonly hasBlanks: boolean;

  constructor(
    readonly rows: readonly GridRow[],
    delimiter = ',',
  ) {
    this.hasBlanks = delimiter.trim() === '';
    const plain = rows.filter(({ cells }) => !COMMENT.test(textOf(cells[0])));
    this.run = longestRun(plain, lineOf);
    const votes = new Map<number, number>();
    for (const { cells } of [this.run, plain].find(({ length }) => length > 1) ?? rows) {
      const isData = cells.length > 1 && cells.some((cell) => kindOf(cell) === 'number');
      votes.set(cells.length, (votes.get(cells.length) ?? 0) + (isData ? 3 : cells.length > 1 ? 1 : 0.4));
    }
    const most = Math.max(...votes.values());
    this.width = [...votes.keys()].findLast((width) => votes.get(width) === most) ?? 0;
    // Titles and headers lie in the first half, unless they outnumber the rows. Notes under the table have one cell.
    const wide = rows.filter(({ cells }) => cells.length === this.width);
    const over = rows[rows.indexOf(this.run[0]) - 1];
    const underWords = over && this.width > 1 && hasNoNumber(over) && !this.run.slice(0, 20).some(hasNoNumber);
    const fitting = underWords ? this.run.filter(({ cells }) => cells.length === this.width) : wide;
    this.used = Math.max(...wide.filter(({ position }) => position >= fitting[0].position).map(usedLength));
    this.columns = Array.from({ length: this.used }, (_, index) => index).filter(
      (index) => Math.min(index, this.used - 1 - index) < SAMPLE_COLUMNS / 2,
    );
    const full = fitting.filter((row) => this.used < 2 || filledCount(row) > 1);
    const later = full.slice(full.length >> 1).slice(0, 100);
    [this.numeric, this.textual] = [new Set(), new Set()];
    for (const index of this.columns) {
      const kinds = later.map(({ cells }) => kindOf(cells[index]));
      const [numbers, words] = ['number', 'word'].map((kind) => kinds.filter((own) => own === kind).length);
      if (numbers + words > 0) (numbers >= words ? this.numeric : this.textual).add(index);
    }
  }

  /** What a row has in the columns of numbers. */
  count({ cells }: GridRow): { numbers: number; words: number } {
    const kinds = [...this.numeric].map((index) => kindOf(cells[index]));
    const count = (kind: string) => kinds.filter((own) => own === kind).length;
    return { numbers: count('number'), words: count('word') };
  }

  fits(row: GridRow): boolean {
    return row.cells.length >= this.used && usedLength(row) <= this.width;
  }

  /** Whether the row starts with a word where the table has none. */
  isLabelled(row: GridRow): boolean {
    return !this.textual.has(0) && kindOf(row.cells[0]) === 'word';
  }

  /** Whether the row is the likes of `Rows: 12` or `T = 300`. */
  isSetting(row: GridRow): boolean {
    return SETTING.test(lineOf(row)) && (this.isLabelled(row) || (!this.fits(row) && this.count(row).numbers === 0));
  }

  /** Whether the row is a phrase or a sentence, and no row of the table with a fault in it. */
  isProse(row: GridRow): boolean {
    if (this.fits(row) || !this.isLabelled(row)) return false;
    const words = row.cells.filter((cell) => kindOf(cell) === 'word').length;
    return hasNoNumber(row) || words > this.textual.size + 1;
  }

  /** Rules and markers, such as `-----` and `[Data]`, count as comments. */
  isComment(row: GridRow): boolean {
    const first = textOf(row.cells[0]);
    const isOdd = () => !this.fits(row) || (this.used > 1 && filledCount(row) === 1);
    if (!COMMENT.test(first) && !DECORATION.test(first)) return false;
    // Where the first column holds words, the rarer signs may well start one.
    const isCategory = () =>
      (this.fits(row) && !/^\W+\s/.test(first)) ||
      this.count(row).numbers > 0 ||
      this.run.some(({ cells }) => cells[0] === first);
    if (this.textual.has(0) && !/^[#%/]/.test(first) && isCategory()) return false;
    if (DECORATION.test(first)) return isOdd() || (this.isLabelled(row) && /[a-z]/i.test(first) && first[0] !== '[');
    // Some programs write * for a missing value.
    if (first === '*' && !isOdd() && this.count(row).words < 2) return false;
    // A category may well be #FF0000 or #1.
    return this.numeric.has(0) || /^\W+ /.test(this.hasBlanks && hasNoNumber(row) ? lineOf(row) : first) || isOdd();
  }

  /** For each of the row's words in a column of text, whether a later row has it too. */
  recurrences(row: GridRow): boolean[] {
    const later = this.rows.filter(({ position }) => position > row.position);
    const words = this.columns.filter((index) => !this.numeric.has(index) && kindOf(row.cells[index]) === 'word');
    return words.map((index) => later.some(({ cells }) => textOf(cells[index]) === textOf(row.cells[index])));
  }
}

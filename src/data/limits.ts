import { InputError } from '../core/errors.ts';
import { counted } from '../core/words.ts';

/** The most that is read. Bytes are counted after unpacking. */
export const LIMITS = {
  rows: 10_000_000,
  columns: 100_000,
  cells: 400_000_000,
  bytes: 4_000_000_000,
  /** For the formats that cannot be streamed. */
  wholeBytes: 500_000_000,
  /** In the rectangle that a sheet's filled cells span. */
  sheetCells: 50_000_000,
  /** Characters in a line of delimited text. */
  line: 10_000_000,
  categories: 1000,
};

export const tooLarge = (source: string, limit: number, noun: string, wayOut: string): InputError =>
  new InputError(`${source} has more than ${counted(limit, noun)}, the most that tightfit reads. ${wayOut}`);

export function checkSize(source: string, rows: number, columns: number): void {
  if (columns > LIMITS.columns) throw tooLarge(source, LIMITS.columns, 'column', 'Each example should be one row.');
  if (rows > LIMITS.rows) throw tooLarge(source, LIMITS.rows, 'row', 'Use a sample of them.');
  if (rows * columns > LIMITS.cells) throw tooLarge(source, LIMITS.cells, 'cell', 'Use fewer rows or columns.');
}

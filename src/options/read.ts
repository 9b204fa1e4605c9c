import { InputError } from '../core/errors.ts';
import { choice, column, flagOf, text, toggle, type ValuesOf, whole } from './option.ts';

/** How to read a file. Each is needed only where the file does not show it. */
export const readOptions = {
  encoding: text('the text encoding, such as windows-1252 or utf-16le (default: utf-8)', 'NAME'),
  sheet: {
    ...column("a workbook's sheet, by name or position from 1"),
    expected: 'a sheet name or position',
    argument: text('', 'SHEET').argument,
  },
  withHidden: toggle("also read a workbook's hidden sheets, rows and columns"),
  skip: whole('lines or rows at the top to pass over, whatever they hold', 0),
  delimiter: text('what separates cells: one character, tab or space', 'CHAR'),
  header: whole('the line that names the columns, or 0 if none does', 0),
  grid: {
    ...toggle('read a lookup table with one input down its first column and another along its header'),
    off: 'read the columns as they stand, even under a corner such as "rpm \\ load"',
  },
  decimal: choice('the decimal mark', ['point', 'comma']),
  dates: choice('the order in dates such as 01/02/2024', ['dmy', 'mdy']),
};
export type ReadOptions = ValuesOf<typeof readOptions>;

/** Parts a command's flags into those for reading and the rest. */
export function splitReadOptions<Flags extends ReadOptions>(
  flags: Flags,
): [ReadOptions, Omit<Flags, keyof ReadOptions>] {
  const { encoding, sheet, withHidden, skip, delimiter, header, grid, decimal, dates, ...rest } = flags;
  return [{ encoding, sheet, withHidden, skip, delimiter, header, grid, decimal, dates }, rest];
}

/** The options that say where a table lies in its file. Each applies only to some formats. */
const LAYOUT_OPTIONS = ['encoding', 'sheet', 'withHidden', 'skip', 'delimiter', 'header'] as const;
export type LayoutOption = (typeof LAYOUT_OPTIONS)[number];

/** Refuses those that are set and are not among `read`. `reason` is the start of the message. */
export function checkLayoutOptions(options: ReadOptions, reason: string, read: readonly LayoutOption[] = []): void {
  const idle = LAYOUT_OPTIONS.find((name) => options[name] && !read.includes(name));
  if (idle) throw new InputError(`${reason}, so ${flagOf(idle)} does not apply. Leave it out.`);
}

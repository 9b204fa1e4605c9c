/** CSV and its kin. */
import { InputError } from '../../core/errors.ts';
import { checkSize, LIMITS, tooLarge } from '../../data/limits.ts';
import type { Table } from '../../data/table.ts';
import type { ReadOptions } from '../../options/read.ts';
import { Grid } from '../grid/grid.ts';
import type { GridRow } from '../grid/profile.ts';
import type { Lines } from '../lines.ts';
import { findDelimiter, namedDelimiter } from './delimiter.ts';
import { LineScanner } from './scan.ts';
import { type SplitRow, Splitter, WIDE_BLANKS } from './split.ts';

/** Excel's way to name the delimiter, in the first line. */
const DECLARED = /^"?sep=(.)"?\1*\s*$/i;
/** A comment after a row of numbers. With no blank after it, # may start a category. */
const REMARK = /^([-+\d.,;eEdD\s]*\d) +(?:# |![ a-zA-Z]).*/;
const withoutRemark = (line: string) => (/ [#!]/.test(line) ? line.replace(REMARK, '$1') : line);

export async function readDelimited({ head, rest }: Lines, source: string, options: ReadOptions): Promise<Table> {
  const refuseLong = (line: string, position: number) => {
    if (line.length > LIMITS.line)
      throw tooLarge(`${source} line ${position}`, LIMITS.line, 'character', 'Each example should be one line.');
  };
  for (const [index, line] of head.entries()) refuseLong(line, index + 1);
  const declared = DECLARED.exec(head[0] ?? '')?.[1];
  const lines = (declared ? head.with(0, '') : head).map(withoutRemark);
  const named = options.delimiter ?? declared;
  const delimiter =
    named === undefined ? findDelimiter(lines.slice(Math.max(0, (options.header ?? 0) - 1))) : namedDelimiter(named);
  const splitter = new Splitter(delimiter);
  const sample = lines.flatMap((line, index) => {
    const row = splitter.take(line, index + 1);
    checkSize(source, 0, row?.cells.length ?? 0);
    return row ?? [];
  });
  const refuseQuotes = (row?: GridRow) => {
    if (row?.problem) throw new InputError(`${source} line ${row.position} ${row.problem}`);
  };
  // A quote that swallows the whole sample leaves nothing to find a layout in.
  if (sample.length < 2) refuseQuotes(splitter.end());
  const grid = new Grid(source, sample, { ...options, unit: 'line', delimiter });
  refuseQuotes(grid.layout.header);
  const add = (row?: SplitRow) => {
    if (!row || row.position < grid.layout.start) return;
    refuseQuotes(row);
    grid.add(row);
  };
  for (const row of sample) add(row);
  const scanner = delimiter === WIDE_BLANKS ? undefined : new LineScanner(grid.builder, delimiter);
  let position = head.length;
  for await (const batch of rest)
    for (const line of batch) {
      refuseLong(line, ++position);
      const isOrdinary = !splitter.isInsideQuote && grid.takesPlainRows && scanner?.add(line, position);
      if (!isOrdinary) add(splitter.take(withoutRemark(line), position));
    }
  refuseQuotes(splitter.end());
  return grid.finish();
}

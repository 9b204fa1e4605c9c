/** Finds what separates a file's cells. */
import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/words.ts';
import { isQuantity } from '../../data/cells.ts';
import { COMMENT, longestRun } from '../grid/run.ts';
import { BLANKS, NO_DELIMITER, Splitter, WIDE_BLANKS } from './split.ts';

/** In a tie the earlier wins, being the less likely to stand inside a cell. */
const CANDIDATES = ['\t', ';', '|', ',', BLANKS, WIDE_BLANKS];
const SAMPLE_CELLS = 50;

export function namedDelimiter(name: string): string {
  const delimiter = name === 'tab' || name === '\\t' ? '\t' : name === 'space' ? BLANKS : name;
  if (delimiter.length === 1 && !/["\r\n\w.+-]/.test(delimiter)) return delimiter;
  throw new InputError(`Cells cannot be separated by ${quoted(name)}. Give --delimiter one sign, tab or space.`);
}

/** How many lines a delimiter cuts into the same number of cells, each counting for its share of whole cells. */
function support(lines: readonly string[], delimiter: string): number {
  const splitter = new Splitter(delimiter);
  const byWidth = new Map<number, number>();
  let lone = 0;
  for (const line of lines) {
    const row = splitter.take(line, 0);
    if (!row || row.problem) continue;
    const cells = row.cells.slice(0, SAMPLE_CELLS).map((cell) => cell.trim());
    if (cells.length === 1) lone += Number(isQuantity(cells[0]));
    else {
      const isWhole = (cell: string) => !/[\t;|,]/.test(cell) || isQuantity(cell) || line.includes(`${cell}"`);
      const share = cells.filter(isWhole).length / cells.length;
      byWidth.set(row.cells.length, (byWidth.get(row.cells.length) ?? 0) + (1 + 3 * share) / 4);
    }
  }
  const best = Math.max(0, ...byWidth.values());
  return best > lone / 2 ? best : 0;
}

export function findDelimiter(head: readonly string[]): string {
  const lines = head.filter((line) => line.trim() !== '' && !COMMENT.test(line.trim()));
  // What stands above the table may be longer than it is, and be written in another way.
  const run = longestRun([...lines.entries()], ([, line]) => line);
  const voters = run.length > 0 ? lines.slice(Math.max(0, run[0][0] - 1), run[run.length - 1][0] + 1) : lines;
  const scores = CANDIDATES.map((delimiter) => {
    if (delimiter !== BLANKS && !voters.some((line) => line.includes(delimiter[0]))) return 0;
    // Wide gaps must do more than fit the header, whose names are cut apart in any case.
    return support(voters, delimiter) - Number(delimiter === WIDE_BLANKS);
  });
  const best = Math.max(...scores);
  if (best === 0) return NO_DELIMITER;
  const delimiter = CANDIDATES[scores.indexOf(best)];
  // Under a single name, 1,5 is one number and 2024-01-31 10:00 one time.
  const isOneColumn = !lines[0].includes(delimiter) && lines.slice(1).every((line) => isQuantity(line.trim()));
  return isOneColumn && delimiter !== '\t' ? NO_DELIMITER : delimiter;
}

/** Cuts lines into cells. */
import Papa from 'papaparse';
import type { GridRow } from '../grid/profile.ts';

/** As a delimiter, one space means any run of blanks, and two mean a run wide enough to stand between phrases. */
export const [BLANKS, WIDE_BLANKS] = [' ', '  '];
/** No text holds this, so a line stays whole. */
export const NO_DELIMITER = '\0';

export interface SplitRow extends GridRow {
  readonly cells: string[];
}

const LONGEST_QUOTE = 1000;
const UNCLOSED = 'opens a quote that is never closed. Close it, or remove it.';
const UNESCAPED = 'has a quote inside a quoted cell. Write it twice ("").';

export class Splitter {
  private readonly parser: Papa.Parser;
  private readonly gaps?: RegExp;
  private readonly padding: RegExp;
  /** The lines of a row whose quoted cell has not ended yet. */
  private open?: { position: number; lines: string[] };

  constructor(delimiter: string) {
    if (delimiter === BLANKS) this.gaps = /"[^"]*"|\s+/g;
    if (delimiter === WIDE_BLANKS) this.gaps = /"[^"]*"|\s{2,}|\t/g;
    const code = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
    this.padding = new RegExp(`(^|${code}) *("(?:[^"]|"")*(?:"|$))`, 'g');
    this.parser = new Papa.Parser({ delimiter: this.gaps ? NO_DELIMITER : delimiter, newline: '\n' });
  }

  get isInsideQuote(): boolean {
    return this.open !== undefined;
  }

  /** The row that this line ends, if it ends one. */
  take(line: string, position: number): SplitRow | undefined {
    const row = this.open ?? { position, lines: [] };
    row.lines.push(line);
    if (row.lines.length > LONGEST_QUOTE) return this.end();
    if (this.open && !line.includes('"')) return undefined;
    const { data, errors } = this.parser.parse(this.plain(row.lines.join('\n')), 0, false) as Papa.ParseResult<
      string[]
    >;
    const problem = errors.some(({ code }) => code === 'InvalidQuotes') ? UNESCAPED : undefined;
    // A quote in a comment need not be closed.
    if (errors.length > 0 && /^[#%!] /.test(row.lines[0]) && !this.open) return { position, cells: [line], text: line };
    this.open = errors.length > 0 && !problem ? row : undefined;
    return this.open ? undefined : { position: row.position, cells: data[0] ?? [], text: row.lines[0], problem };
  }

  /** The row that was left open, if any. */
  end(): SplitRow | undefined {
    const row = this.open;
    this.open = undefined;
    return row && { position: row.position, cells: row.lines.slice(0, 1), problem: UNCLOSED };
  }

  /** The parser knows neither runs of blanks nor spaces round a quoted cell. */
  private plain(text: string): string {
    if (this.gaps) return text.trim().replace(this.gaps, (match) => (match[0] === '"' ? match : NO_DELIMITER));
    const opened = text.includes(' "') ? text.replace(this.padding, '$1$2') : text;
    return opened.endsWith(' ') ? opened.replace(/(?<=") +$/, '') : opened;
  }
}

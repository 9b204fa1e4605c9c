/** Collects one column's cells in typed arrays, and decides at the end whether they are numbers or text. */
import { isQuantity, readCell } from './cells.ts';
import { type DateOrder, orderShownBy, readDate } from './dates.ts';
import { type DecimalMark, isMissing, markShownBy, readNumber } from './numerals.ts';
import type { Column } from './table.ts';

/** A few words among so many different numbers are strays, however often they come. */
const MANY_NUMBERS = 6;

export function grown<Values extends Float64Array | Int32Array>(values: Values): Values {
  const larger = new (values.constructor as new (length: number) => Values)(2 * values.length);
  larger.set(values);
  return larger;
}

export class ColumnBuilder {
  /** Whether cells that are numbers under `mark` may go straight to `addNumber`. */
  direct = false;
  fault?: string;
  /** Whether a cell came as a date. */
  hasDates = false;
  rows = 0;
  private values = new Float64Array(16);
  /** Positions in `texts`, from 1. Absent beyond the last cell that was kept as text. */
  private codes = new Int32Array(16);
  private readonly known = new Map<string, number>();
  private readonly texts: string[] = [];
  private readonly counts: number[] = [];
  /** How many texts prove each mark, and how many would have a thousands separator under it. */
  private readonly proofs = { point: 0, comma: 0 };
  private readonly ambiguous = { point: 0, comma: 0 };

  /** `trialRows` cells are kept as text, to learn what the column holds. After them, numbers are read as they come. */
  constructor(
    private readonly trialRows: number,
    public mark?: DecimalMark,
  ) {}

  addNumber(value: number): void {
    if (this.rows === this.values.length) this.values = grown(this.values);
    this.values[this.rows++] = value;
  }

  addText(cell: string): void {
    const text = cell.trim();
    const value = this.direct ? readCell(text, this.mark) : Number.NaN;
    if (Number.isNaN(value)) {
      while (this.rows >= this.codes.length) this.codes = grown(this.codes);
      const code = this.known.get(text) ?? this.learn(text);
      this.codes[this.rows] = code + 1;
      this.counts[code]++;
      // Looking again each time the rows double costs little, and catches a column that starts with blanks.
      if (this.rows >= this.trialRows && (this.rows & (this.rows - 1)) === 0) this.direct = this.holdsNumbers();
      if (this.direct) this.mark ??= this.shownMark();
    }
    this.addNumber(value);
  }

  private learn(text: string): number {
    // A copy, or the text would keep alive the whole chunk that it was cut from.
    const own = ` ${text}`.slice(1).normalize('NFC');
    const code = this.known.get(own) ?? this.texts.push(own) - 1;
    this.known.set(own, code);
    if (own !== text) this.known.set(text, code);
    this.counts[code] ??= 0;
    const mark = markShownBy(own);
    if (mark === 'either') this.ambiguous[own.includes(',') ? 'point' : 'comma']++;
    else if (mark) this.proofs[mark]++;
    return code;
  }

  /** The decimal mark that was given, or that most of the cells prove. */
  shownMark(): DecimalMark | undefined {
    const { proofs, ambiguous } = this;
    const likelier = proofs.comma > proofs.point ? 'comma' : 'point';
    // One mistyped 1,5 must not make thousands of every 1.234.
    return this.mark ?? (4 * proofs[likelier] > ambiguous[likelier] ? likelier : undefined);
  }

  /** A cell such as 1,234, which needs a mark to be read. */
  ambiguousCell(): string | undefined {
    return this.texts.find((text) => markShownBy(text) === 'either');
  }

  holdsNumbers(): boolean {
    let [wordRows, words, numbers, otherRows] = [0, 0, 0, 0];
    this.texts.forEach((text, code) => {
      if (isMissing(text)) otherRows += this.counts[code];
      else if (isQuantity(text)) numbers++;
      else [words, wordRows] = [words + 1, wordRows + this.counts[code]];
    });
    if (2 * wordRows <= this.rows - otherRows) return true;
    const typed = this.values.subarray(0, this.rows).filter((value) => !Number.isNaN(value));
    numbers += new Set(typed.subarray(0, 10_000)).size;
    return numbers >= MANY_NUMBERS && numbers > 2 * words;
  }

  private shownOrder(): DateOrder | undefined {
    const orders = this.texts.map(orderShownBy);
    return orders.find((order) => order === 'dmy' || order === 'mdy');
  }

  private codeAt(row: number): number {
    return row < this.codes.length ? this.codes[row] - 1 : -1;
  }

  numbers(name: string, mark?: DecimalMark, order = this.shownOrder()): Column {
    const values = this.values.subarray(0, this.rows);
    const read = this.texts.map((text) => readCell(text, mark, order));
    const texts: string[] = [];
    const wordCodes = read.map((value, code) => (Number.isNaN(value) ? texts.push(this.texts[code]) - 1 : -1));
    const codes = texts.length > 0 ? new Int32Array(this.rows).fill(-1) : undefined;
    for (let row = 0; row < Math.min(this.rows, this.codes.length); row++) {
      const code = this.codeAt(row);
      if (code < 0) continue;
      values[row] = read[code];
      if (codes) codes[row] = wordCodes[code];
    }
    // A time of day alone is under one day.
    const isDate =
      this.hasDates ||
      this.texts.some((text) => Number.isNaN(readNumber(text, mark ?? 'point')) && readDate(text, order) > 1);
    return {
      kind: 'number',
      name,
      values,
      words: codes && { codes, texts },
      fault: this.fault,
      ...(isDate && { isDate }),
    };
  }

  text(name: string): Column {
    const codes = new Int32Array(this.rows);
    for (let row = 0; row < this.rows; row++) {
      codes[row] = this.codeAt(row);
      if (codes[row] >= 0) continue;
      const text = String(this.values[row]);
      codes[row] = this.known.get(text) ?? this.learn(text);
    }
    return { kind: 'text', name, codes, texts: this.texts, fault: this.fault };
  }
}

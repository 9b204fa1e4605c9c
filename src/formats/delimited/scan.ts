/** The quick way through an ordinary line: its numbers are read in place, and no string is made for them. */
import type { TableBuilder } from '../../data/table-builder.ts';

// The bundler inlines an enum's values, and would make variables of constants.
enum Code {
  End = 0,
  Tab = 9,
  Space = 32,
  Quote = 34,
  Plus = 43,
  Comma = 44,
  Minus = 45,
  Point = 46,
  Zero = 48,
  Nine = 57,
  UpperE = 69,
  LowerE = 101,
}
/** Powers of ten up to here are exact, so one product or quotient with exact digits is correctly rounded. */
const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const [NO_DIGIT_FIRST, SIGN_FIRST] = [/^\D/, /^[#%/!@;*[>=-]/];

export class LineScanner {
  private readonly numbers: Float64Array;
  /** Where each cell that is not a plain number starts and ends. */
  private readonly bounds: Int32Array;
  private readonly separator: number;
  private readonly encoder = new TextEncoder();
  /** A byte for each character of the line, and then `End`. Bytes are quicker to walk than a string. */
  private codes = new Uint8Array(0);

  constructor(
    private readonly builder: TableBuilder,
    private readonly delimiter: string,
  ) {
    this.numbers = new Float64Array(builder.columns.length);
    this.bounds = new Int32Array(2 * builder.columns.length);
    this.separator = delimiter.charCodeAt(0);
  }

  /** Adds the line if it has a cell for each column and at least one plain number. */
  add(line: string, position: number): boolean {
    this.load(line);
    if (!this.scan(line)) return false;
    const { builder, numbers, bounds } = this;
    const { columns } = builder;
    builder.startRow(position);
    for (let index = 0; index < columns.length; index++) {
      if (Number.isNaN(numbers[index])) columns[index].addText(line.slice(bounds[2 * index], bounds[2 * index + 1]));
      else columns[index].addNumber(numbers[index]);
    }
    return true;
  }

  private load(line: string): void {
    if (this.codes.length < line.length + 2) this.codes = new Uint8Array(2 * line.length + 2);
    const { codes } = this;
    const { read, written } = this.encoder.encodeInto(line, codes);
    if (read !== line.length || written !== read)
      for (let at = 0; at < line.length; at++) codes[at] = Math.min(line.charCodeAt(at), 255);
    codes[line.length] = Code.End;
    codes[line.length + 1] = Code.End;
  }

  private scan(line: string): boolean {
    const { codes, separator } = this;
    const { columns } = this.builder;
    let at = 0;
    let found = false;
    for (let index = 0; index < columns.length; index++) {
      if (at > line.length) return false;
      const start = this.pastBlanks(at);
      const { direct, mark } = columns[index];
      const point = mark === 'point' ? Code.Point : mark === 'comma' && separator !== Code.Comma ? Code.Comma : -1;
      at = direct ? this.readNumber(line, start, point, index) : -1;
      if (at >= 0 && separator !== Code.Space) at = this.pastBlanks(at);
      if (at >= 0 && (codes[at] === separator || codes[at] === Code.End)) found = true;
      else at = this.markText(line, start, index);
      if (at < 0) return false;
      at++;
    }
    return found && this.pastBlanks(at) >= line.length;
  }

  /** Notes where a cell of text lies, and gives its end. -1 if it needs the full parser, or may hold a comment or a label. */
  private markText(line: string, start: number, index: number): number {
    const quoted = Number(this.codes[start] === Code.Quote);
    const stop = line.indexOf(quoted ? '"' : this.delimiter, start + quoted);
    const end = stop < 0 ? line.length : stop + quoted;
    if (quoted && (stop < 0 || (end < line.length && this.codes[end] !== this.separator))) return -1;
    const text = line.slice(start + quoted, end - quoted);
    const { direct } = this.builder.columns[index];
    if (index === 0 && (direct ? NO_DIGIT_FIRST : SIGN_FIRST).test(text)) return -1;
    if ((direct && / [#!]/.test(text)) || (this.separator === Code.Space && !quoted && !/^\S+$/.test(text))) return -1;
    this.numbers[index] = Number.NaN;
    this.bounds[2 * index] = start + quoted;
    this.bounds[2 * index + 1] = end - quoted;
    return end;
  }

  private pastBlanks(from: number): number {
    const { codes } = this;
    let at = from;
    while (codes[at] === Code.Space || (codes[at] === Code.Tab && this.separator === Code.Space)) at++;
    return at;
  }

  /** Stores the number that starts here, and gives its end. -1 if none does. */
  private readNumber(line: string, start: number, point: number, index: number): number {
    const { codes } = this;
    // Signs come in no order, so arithmetic on them beats a branch.
    const negative = Number(codes[start] === Code.Minus);
    const first = start + (negative | Number(codes[start] === Code.Plus));
    let at = first;
    let digits = 0;
    let power = 0;
    for (; codes[at] >= Code.Zero && codes[at] <= Code.Nine; at++) digits = 10 * digits + (codes[at] - Code.Zero);
    const whole = at - first;
    if (codes[at] === point)
      for (at++; codes[at] >= Code.Zero && codes[at] <= Code.Nine; at++, power--)
        digits = 10 * digits + (codes[at] - Code.Zero);
    if (whole === 0 && power === 0) return -1;
    if (codes[at] === Code.LowerE || codes[at] === Code.UpperE) {
      const sign = codes[at + 1];
      const from = at + (sign === Code.Minus || sign === Code.Plus ? 2 : 1);
      let exponent = 0;
      for (at = from; codes[at] >= Code.Zero && codes[at] <= Code.Nine; at++)
        exponent = 10 * exponent + (codes[at] - Code.Zero);
      if (at === from) return -1;
      power += sign === Code.Minus ? -exponent : exponent;
    }
    let value: number;
    if (digits <= Number.MAX_SAFE_INTEGER && Math.abs(power) < POWERS.length)
      value = power < 0 ? digits / POWERS[-power] : digits * POWERS[power];
    else value = Number(point === Code.Comma ? line.slice(first, at).replace(',', '.') : line.slice(first, at));
    this.numbers[index] = (1 - 2 * negative) * value;
    return value < Infinity ? at : -1;
  }
}

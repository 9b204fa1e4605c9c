/** Users' text and numbers as parts of source code. */
import { quoted } from '../core/words.ts';

/** Characters that end a line or reorder it in some compiler or editor. */
export const UNSEEN = /[\p{Cc}\p{Bidi_Control}\u2028\u2029\ufeff]/gu;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A string literal of JSON, JavaScript and Python. It cannot start or end a comment, or end a line or a script element. */
export const literal = (text: string): string =>
  quoted(text)
    .replace(UNSEEN, escaped)
    .replace(/<(?=[/!])|(?<=\*)\/|\/(?=[*/])/g, escaped);

export const nested = (texts: readonly string[]): string => `[${texts.map(literal).join(', ')}]`;

/** The shortest digits that give this double back, always with a point or an exponent. */
export const decimal = (value: number): string => String(value).replace(/^-?\d+$/, '$&.0');

/** The shortest digits that give the nearest float back. */
export function floatDecimal(value: number): string {
  const single = Math.fround(value);
  let digits = 1;
  while (digits < 9 && Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  return decimal(Number(single.toPrecision(digits)));
}

export const indent = (lines: readonly string[], by = '  '): string[] => lines.map((line) => line && by + line);
export const commented = (mark: string, lines: readonly string[]): string[] =>
  lines.map((line) => `${mark} ${line}`.trimEnd());
export const fileOf = (lines: readonly string[]): string => `${lines.join('\n')}\n`;

/** Items between `open` and `close`, on one line if they fit and on several if not. */
export function list(open: string, items: readonly string[], close: string, width = 100): string[] {
  const lines: string[] = [];
  for (const item of items) {
    if (lines.length > 0 && lines[lines.length - 1].length + item.length < width)
      lines[lines.length - 1] += ` ${item},`;
    else lines.push(`${item},`);
  }
  const whole = `${open}${lines[0]?.slice(0, -1) ?? ''}${close}`;
  return lines.length <= 1 && whole.length <= width ? [whole] : [open, ...indent(lines, '    '), close];
}

/** Values and sentences as a page shows them. */
import { figure, percent } from '../core/words.ts';
import { dateOf } from '../data/dates.ts';
import type { InputEncoding } from '../data/encoding.ts';
import type { Range } from '../data/transform.ts';

/** In pixels. The widths are DejaVu Sans's, the widest font that systems use, so none needs more. */
export function textWidth(text: string, fontSize: number): number {
  const ems = (character: string) => ('.,:- '.includes(character) ? 0.37 : /[\de]/.test(character) ? 0.64 : 0.96);
  return fontSize * [...text].reduce((width, character) => width + ems(character), 0);
}

/** A page wraps names and shows their quotes as they are, so it needs no backslashes. */
export const named = (name: string): string => `“${name}”`;

export function namedAll(names: readonly string[], most = 5): string {
  const shown = names.slice(0, most).map(named).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** A string that `quoted` wrote. */
export const QUOTED = /"((?:[^"\\]|\\.)*)"/g;

/** A sentence that was written for a terminal, with its names as a page shows them. */
export const unescaped = (sentence: string): string =>
  sentence.replace(QUOTED, (_, name: string) => named(name.replace(/\\(["\\])/g, '$1')));

/** A date or a time, down to the unit that steps of this many days need. */
export function dateText(days: number, step: number): string {
  const date = dateOf(days);
  if (Number.isNaN(date.getTime())) return figure(days);
  const end = step >= 365 ? 4 : step >= 28 ? 7 : step >= 1 ? 10 : step >= 1 / 1441 ? 16 : 19;
  const isTimeOfDay = days >= 0 && days < 1 && step < 1;
  return date
    .toISOString()
    .slice(isTimeOfDay ? 11 : 0, end)
    .replace('T', ' ');
}

/** With enough digits to show a difference of the given size. */
export function figureWithin(value: number, difference: number, least = 3): string {
  const digits = 2 + Math.ceil(Math.log10(Math.abs(value / difference) || 1));
  return figure(value, Number.isFinite(digits) ? Math.max(least, Math.min(15, digits)) : Math.max(least, 6));
}

/** One of a column's values, with enough digits to place it in the column's range. */
export function numberText(column: Range & { readonly date?: true }, value: number): string {
  if (column.date) return dateText(value, Number.isInteger(value) ? 1 : 0);
  return Number.isSafeInteger(value) ? String(value) : figureWithin(value, (column.max - column.min) / 100, 5);
}

export function cellText(input: InputEncoding, value: number): string {
  if (Number.isNaN(value)) return '–';
  return input.kind === 'category' ? input.categories[value] : numberText(input, value);
}

/** An error in the target's units, or as a share of the target. */
export const errorText = (error: number, relative: boolean): string => (relative ? percent(error) : figure(error));

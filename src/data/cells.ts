/** What a cell of text holds. */
import { quoted } from '../core/words.ts';
import { type DateOrder, orderShownBy, readDate } from './dates.ts';
import { type DecimalMark, markShownBy, readNumber } from './numerals.ts';

export function readCell(text: string, mark?: DecimalMark, order?: DateOrder): number {
  const value = readNumber(text, mark);
  return Number.isNaN(value) ? readDate(text, order) : value;
}

const INFINITE = /^[+-]?(inf|infinity|∞|[\d.]+e\+?\d{3,})$/i;
const AMOUNT = /^[(<>≤≥~+-]? ?(\p{Sc} ?-?\d[\d.,' ]*|\d[\d.,'\s]*\p{Sc})\)?$|^[(<>≤≥~] ?-?\d*[.,]\d+\)?$/u;
/** Ledgers put a minus last or brackets round, typesetters use a dash, and Fortran drops the E of a long exponent. */
const NEGATIVE = /^\((\d[\d.,' ]+|[.,]\d+)\)$|^([.,]?\d[\d.,' ]*)[-−–]$|^[–—‐‑] ?([.,]?\d[\d.,' ]*)$/;
const BARE_EXPONENT = /^[+-]?\d?\.\d+[+-]\d{3}$/;
const WITH_UNIT = /^[+-]?\d+([.,]\d+ ?| |(?=°))[\p{L}°][\p{L}/²³]{0,4}$/u;
const MONTH = '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?';
const OTHER_DATE = new RegExp(
  `^(\\d{1,4}[-/]\\d\\d?[-/]\\d{1,4}|\\d\\d?\\.\\d\\d\\.\\d{2,4}|\\d\\d?[- ]${MONTH}[- ]\\d{2,4}|\\d{4}-(0\\d|1[0-2])(?!.))([T ].*)?$`,
  'i',
);

/** Whether the text is meant as a quantity, readable or not. Such cells never become categories unasked. */
export const isQuantity = (text: string): boolean =>
  !Number.isNaN(readCell(text, 'point', 'dmy')) ||
  markShownBy(text) !== undefined ||
  [INFINITE, AMOUNT, NEGATIVE, BARE_EXPONENT, WITH_UNIT, OTHER_DATE].some((pattern) => pattern.test(text)) ||
  orderShownBy(text) !== undefined;

/** Why a cell was not read as a number, and the way out. */
export function problemWith(text: string): string {
  const [cell, mark] = [quoted(text), markShownBy(text)];
  const categories = 'If the column holds categories, name it in --categories.';
  if (INFINITE.test(text)) return `${cell} is not a finite number. Fix the cell, or leave it empty if it is unknown.`;
  if (mark === 'either')
    return `${cell} may have a decimal mark or a thousands separator. Say which with --decimal point or --decimal comma.`;
  if (mark) return `${cell} is written for a decimal ${mark}, unlike the rest. Fix the cell, or set --decimal.`;
  if (orderShownBy(text) === 'either')
    return `${cell} may have the day or the month first. Say which with --dates dmy or --dates mdy.`;
  if (orderShownBy(text) || OTHER_DATE.test(text))
    return `${cell} cannot be read as a date. Write dates as 2024-12-31, or leave the column out with --ignore.`;
  const size = NEGATIVE.exec(text)?.slice(1).find(Boolean)?.trim();
  if (size) return `${cell} is not a plain number. If it is negative, write it as -${size}. ${categories}`;
  if (AMOUNT.test(text) || WITH_UNIT.test(text))
    return `${cell} is not a plain number. Remove the symbol or unit. ${categories}`;
  return `${cell} is not a number. Fix the cell, or leave it empty if it is unknown. ${categories}`;
}

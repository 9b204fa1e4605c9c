/** Signs that a table is printed as a grid: one input down the first column, another along the top. */
import { isStrictlyOrdered } from '../core/arrays.ts';
import { type DecimalMark, readNumber } from './numerals.ts';
import type { Table } from './table.ts';

const FEWEST_HEADINGS = 3;
const UNIT = /(?<=\d) ?[\p{L}°][\p{L}/²³]{0,4}$/u;

/** The numbers along the top, after the corner. NaN stands for a heading that is none. */
export function headingsOf({ columns, details }: Table, decimal?: DecimalMark): number[] {
  const headed = columns.slice(1);
  // A header of numbers alone was read as the first row.
  if (details.headerless) return headed.map((column) => (column.kind === 'number' ? column.values[0] : Number.NaN));
  const units = new Set(headed.map(({ name }) => UNIT.exec(name)?.[0]));
  const texts = headed.map(({ name }) => (units.size === 1 ? name.replace(UNIT, '') : name));
  const mark = decimal ?? (texts.some((text) => /,(\d\d?|\d{4,})$/.test(text)) ? 'comma' : 'point');
  return texts.map((text) => readNumber(text, mark));
}

export function looksLikeLookupTable(table: Table): boolean {
  const [axis] = table.columns;
  const headings = headingsOf(table);
  if (headings.length < FEWEST_HEADINGS || !isStrictlyOrdered(headings)) return false;
  if (table.details.headerless)
    return (
      axis.kind === 'number' &&
      Number.isNaN(axis.values[0]) &&
      isStrictlyOrdered(axis.values.filter((value) => !Number.isNaN(value)))
    );
  // A data frame whose columns were never named counts them, after its index if it writes one.
  const isFrame = axis.kind === 'number' && axis.values[0] === 0 && headings.every((value, at) => value === at);
  return !isFrame && Number.isNaN(readNumber(axis.name, 'point'));
}

/** What a table has at its edges that is no data. */
import { gapName } from '../../data/names.ts';
import type { Column, Table } from '../../data/table.ts';
import { isEmpty, missingIn } from '../../data/views.ts';

const TOTAL = /^((grand |sub)?totals?|sum|mean|average|summe|gesamt):?$/i;
const FEWEST_SETTINGS = 3;

const isUnnamed = ({ details, columns }: Table, index: number) =>
  details.headerless || columns[index].name === gapName(index);

/** Whether the last row, and no other, starts with a word such as Total. */
export function endsInTotals({ columns, rows }: Table): boolean {
  const first = columns.find((column) => !isEmpty(column));
  const words = first?.kind === 'text' ? first : first?.words;
  if (!words || rows < 4 || columns.length < 2) return false;
  const code = words.codes[rows - 1];
  // "average" is also a grade, so only a column of numbers settles it.
  const isTotal =
    code >= 0 &&
    TOTAL.test(words.texts[code]) &&
    (first?.kind === 'number' || !/^(mean|average)/i.test(words.texts[code]));
  return isTotal && words.codes.indexOf(code) === rows - 1;
}

/** The columns less the empty ones that separators at the ends of lines make. */
export function usedColumns(table: Table): Column[] {
  const last = table.columns.findLastIndex((column, index) => !(isUnnamed(table, index) && isEmpty(column)));
  return table.columns.slice(0, Math.max(0, last) + 1);
}

/** Oscilloscopes write their settings beside the first rows: a column of labels with no name, and then their values. */
export function settingsBeside(table: Table): Column[] {
  const { columns, rows } = table;
  const lowerRows = Math.max(FEWEST_SETTINGS, rows >> 2);
  const endsEarly = (index: number) => {
    if (!isUnnamed(table, index) || columns[index].fault) return false;
    const isMissing = missingIn(columns[index]);
    for (let row = rows - 1; row >= Math.max(0, rows - lowerRows); row--) if (!isMissing(row)) return false;
    return true;
  };
  const areLabels = (column: Column) => {
    if (column.kind !== 'text') return false;
    const labels = column.codes.filter((code) => column.texts[code] !== '');
    return labels.length >= FEWEST_SETTINGS && new Set(labels).size === labels.length;
  };
  const first = columns.findIndex((column, index) => column.kind === 'text' && endsEarly(index) && areLabels(column));
  if (first < 0) return [];
  const end = columns.findIndex((_, index) => index > first && !endsEarly(index));
  return columns.slice(first, end < 0 ? undefined : end);
}

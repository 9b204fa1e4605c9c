/** Finds the columns that an option names: by name, position, pattern or range. */

import { InputError } from '../core/errors.ts';
import { listed, quoted } from '../core/words.ts';
import type { ColumnOptions } from '../options/columns.ts';
import { finderOf, folded } from './names.ts';
import type { Column, Table } from './table.ts';

export function findColumn(table: Table, reference: string | number): Column {
  const { columns, source } = table;
  const names = columns.map(({ name }) => name);
  const found = typeof reference === 'string' ? finderOf(names)(reference) : [];
  if (found.length > 1) {
    const positions = found.map((at) => at + 1).join(' and ');
    throw new InputError(`${source} columns ${positions} both match ${quoted(String(reference))}. Give the position.`);
  }
  const column = columns[found[0] ?? Number(reference) - 1];
  if (column) return column;
  throw new InputError(`${source} has no column ${quoted(String(reference))}. Its columns are ${listed(names)}.`);
}

/** The columns of a name, or of a pattern such as y* or a range such as 5-154. */
function columnsOf(table: Table, reference: string | number): readonly Column[] {
  const { columns, source } = table;
  const key = folded(String(reference));
  if (columns.some(({ name }) => folded(name) === key)) return [findColumn(table, reference)];
  const [first, last] = /^(\d+) ?- ?(\d+)$/.exec(key)?.slice(1).map(Number) ?? [];
  if (first >= 1 && first <= last && last <= columns.length) return columns.slice(first - 1, last);
  if (last !== undefined)
    throw new InputError(`${source} has no columns ${key}. A range rises, from 1 to at most ${columns.length}.`);
  const matching = key.includes('*') ? columns.filter(({ name }) => matches(folded(name), key.split('*'))) : [];
  return matching.length > 0 ? matching : [findColumn(table, reference)];
}

/** Whether the name is these parts in order, with anything between them. */
function matches(name: string, [start, ...parts]: readonly string[]): boolean {
  const end = parts.pop() ?? '';
  const reached = parts.reduce(
    (at, part) => (name.includes(part, at) ? name.indexOf(part, at) + part.length : Infinity),
    start.length,
  );
  return name.startsWith(start) && name.endsWith(end) && reached <= name.length - end.length;
}

export function findColumns(table: Table, references: ColumnOptions['target'] = []): Column[] {
  const isList =
    typeof references === 'string' && !table.columns.some(({ name }) => folded(name) === folded(references));
  const each = isList ? references.split(',') : [references].flat();
  return [...new Set(each.flatMap((reference) => columnsOf(table, reference)))];
}

/** Whether a name that an earlier fit was given is one of this table's. A position might now mean another column. */
export const hasColumn = ({ columns }: Table, reference?: string | number): boolean =>
  typeof reference === 'string' && finderOf(columns.map(({ name }) => name))(reference).length > 0;

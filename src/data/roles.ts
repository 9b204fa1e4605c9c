/** Decides the part that each column plays. */

import { InputError } from '../core/errors.ts';
import { listed, quoted } from '../core/words.ts';
import type { ColumnOptions } from '../options/columns.ts';
import { countsRows, isTrueInput } from './counter.ts';
import { looksLikeLookupTable } from './lookup-table.ts';
import { folded, gapName } from './names.ts';
import { isMissing } from './numerals.ts';
import { findColumn, findColumns } from './references.ts';
import { slopeColumns } from './slopes.ts';
import type { Column, Table } from './table.ts';
import { isEmpty } from './views.ts';

const IDENTIFIER = /^(id|index|idx|row|row ?names?|no\.?|nr\.?|#|uuid|guid|key|serial|unnamed: \d+)$|[ _.-](id|uuid)$/;
const MOST_LASTING_IDENTITIES = 12;
const TARGET_NAMES = ['y', 'target', 'label'];

/** How many different whole numbers or words stand under an identifier's name. A drain current called Id has neither. */
function identities(column: Column): { count: number; cells: number } | undefined {
  const { name } = column;
  if (!(IDENTIFIER.test(folded(name)) || /[a-z](Id|ID)$/.test(name) || name === gapName(0))) return undefined;
  if (column.kind === 'text') return { count: column.texts.length, cells: column.codes.length };
  const numbers = column.values.filter((value) => !Number.isNaN(value));
  return numbers.every(Number.isInteger) ? { count: new Set(numbers).size, cells: numbers.length } : undefined;
}

function isIdentifier(column: Column): boolean {
  const { count = 0, cells } = identities(column) ?? {};
  return count === cells;
}

/** A few repeated identifiers, as of five machines, will be met again. Many, as of patients, will not. */
const namesGroups = (column: Column) => (identities(column)?.count ?? 0) > MOST_LASTING_IDENTITIES;

/** Text that hardly repeats gives a network nothing to learn from. */
function isFreeText(column: Column): boolean {
  if (column.kind !== 'text') return false;
  const missing = column.texts.map(isMissing);
  const kinds = missing.filter((marked) => !marked).length;
  const filled = column.codes.reduce((count, code) => count + Number(!missing[code]), 0);
  return (kinds > 20 && 2 * kinds > filled) || (kinds > 4 && kinds === filled);
}

/** Why a column is of no use to a network, if it is not. */
function whyUnusable(column: Column): string | undefined {
  if (isEmpty(column)) return 'empty';
  if (isIdentifier(column)) return 'an identifier';
  return isFreeText(column) ? 'names or free text' : undefined;
}

/** The columns that the options leave, less the gaps between a sheet's columns. */
function offeredColumns(table: Table, options: ColumnOptions): Column[] {
  const single = [options.weight ?? [], options.group ?? []].flat().map((reference) => findColumn(table, reference));
  const taken = new Set([...findColumns(table, options.ignore), ...single]);
  const isGap = (column: Column, index: number) =>
    (table.details.headerless || column.name === gapName(index)) && isEmpty(column);
  return table.columns.filter((column, index) => !taken.has(column) && !isGap(column, index));
}

export function chooseTargets(table: Table, options: ColumnOptions): Column[] {
  const { source } = table;
  const named = findColumns(table, options.target);
  // A slope is a target only where it is named.
  const slopes = new Set(slopeColumns(table).map(({ column }) => column));
  const offered = offeredColumns(table, options).filter((column) => named.includes(column) || !slopes.has(column));
  const taken = named.find((column) => !offered.includes(column));
  if (taken)
    throw new InputError(
      `The target ${quoted(taken.name)} is empty, or is also given to --ignore, --weight or --group.`,
    );
  if (named.length > 0) return named;
  if (looksLikeLookupTable(table))
    throw new InputError(
      `${source} looks like a lookup table, with one input down its first column and another along its top. If it is one, add --grid. If not, say what to predict with --target.`,
    );
  const last = offered.at(-1);
  if (!last) throw new InputError(`${source} has no column left to use as the target.`);
  if (table.shape && last.kind === 'number')
    throw new InputError(`${source} has images but no labels. Give their folder.`);
  const unusable = whyUnusable(last);
  const namesake = offered.find((column) => column !== last && TARGET_NAMES.includes(folded(column.name)));
  if (!unusable && !namesake) return [last];
  const objection = namesake
    ? `, but another is called ${quoted(namesake.name)}`
    : `, which looks ${unusable === 'empty' ? '' : 'like '}${unusable}`;
  throw new InputError(
    `The last column of ${source} is ${quoted(last.name)}${objection}. Say what to predict with --target.`,
  );
}

const [GROUPS, COUNTER] = ['a name for groups of rows (--categories makes it an input)', 'a count of the rows'];

/** The inputs among the columns that are not targets, those that name groups, and a note on those left out. */
export function chooseInputs(table: Table, targets: readonly Column[], options: ColumnOptions, keepAll: boolean) {
  const categories = findColumns(table, options.categories);
  // The slope of one input in another, such as a speed, is an input like any other.
  const ignored = findColumns(table, options.ignore);
  const slopes = slopeColumns(table).filter(({ of }) => targets.includes(of) || ignored.includes(of));
  const offered = offeredColumns(table, options).filter(
    (column) => !targets.includes(column) && !slopes.some((own) => own.column === column),
  );
  const isText = targets.some((column) => column.kind === 'text' || categories.includes(column));
  const task = options.task ?? (isText ? 'classify' : 'regress');
  const time = options.time === undefined ? undefined : findColumn(table, options.time);
  function reasonFor(column: Column): string | undefined {
    if (keepAll || categories.includes(column) || (column === time && !isIdentifier(column))) return undefined;
    if (!countsRows(column))
      return whyUnusable(column) ?? (options.split !== 'rows' && namesGroups(column) ? GROUPS : undefined);
    const usable = offered.filter((own) => own === column || !(whyUnusable(own) || countsRows(own)));
    return isTrueInput(column, usable, targets, task === 'regress') ? undefined : (whyUnusable(column) ?? COUNTER);
  }
  const reasons = offered.map(reasonFor);
  const groups =
    options.group === undefined
      ? offered.filter((_, index) => reasons[index] === GROUPS)
      : [findColumn(table, options.group)];
  const inputs = offered.filter((_, index) => !reasons[index]);
  const notes = [...new Set(reasons)].flatMap((reason) => {
    const names = offered.filter((_, index) => reasons[index] === reason).map(({ name }) => name);
    return reason ? `Left out as ${reason}: ${listed(names)}.` : [];
  });
  if (inputs.length === 0) {
    const hint =
      table.columns.length === 1 ? ['Only one column was found: --delimiter sets what separates them.'] : notes;
    throw new InputError([`${table.source} has no column left to use as an input.`, ...hint].join(' '));
  }
  return { inputs, categories, groups, task, notes };
}

/** Builds a table's splitter, from what the user said and what the rows show. */
import { policy } from '../../auto/policy.ts';
import { argMax, argMin } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { counted, listed, quoted } from '../../core/words.ts';
import { distinctRows, firstsOf } from '../distinct.ts';
import type { Examples } from '../encode.ts';
import type { Encoding } from '../encoding.ts';
import type { Column, Table } from '../table.ts';
import { asNumbers, asText, missingIn } from '../views.ts';
import { Splitter } from './splitter.ts';
import { areSame, type Factor, findStructure, plainStructure } from './structure.ts';

export interface SplitColumns {
  readonly groups: readonly Column[];
  readonly time?: Column;
  /** Whether the rows are taken as they come, with no search for a layout. */
  readonly isPlain: boolean;
}

function groupsIn(table: Table, column: Column): Factor {
  const [{ codes }, isMissing] = [asText(column), missingIn(column)];
  // A row that names no group is one of its own.
  const groups = distinctRows([codes.map((code, row) => (isMissing(row) ? -1 - row : code))], table.rows);
  if (groups.count < 2)
    throw new InputError(
      `${table.source} has only one value of ${quoted(column.name)}, so no group can be held out. Leave out --group.`,
    );
  return { ...groups, kind: 'groups', names: [column.name] };
}

function timesIn(table: Table, column: Column) {
  const values = asNumbers(table, column);
  const row = values.findIndex(Number.isNaN);
  if (row >= 0) throw table.cellError(row, column.name, 'the time is missing. Fill it in, or remove the row.');
  if (values.every((value) => value === values[0]))
    throw new InputError(
      `${table.source} has only one value of ${quoted(column.name)}, so no rows are the latest. Leave out --time.`,
    );
  return { name: column.name, values };
}

/** The columns are checked at once. The search waits until a splitter is asked for. */
export function splitterFinder(
  table: Table,
  encoding: Encoding,
  examples: Examples,
  columns: SplitColumns,
): () => Splitter {
  const groups = columns.groups.map((column) => groupsIn(table, column));
  const time = columns.time && timesIn(table, columns.time);
  let splitter: Splitter | undefined;
  function find(): Splitter {
    const structure = columns.isPlain ? plainStructure(examples) : findStructure(encoding, examples);
    const factors = [...groups, ...structure.factors.filter((factor) => !groups.some((own) => areSame(own, factor)))];
    const [lone] = examples.inputs;
    const isCurve = encoding.inputs.length === 1 && encoding.inputs[0].kind === 'number';
    const ends = isCurve ? [argMax(lone), argMin(lone)].map((row) => structure.settings.of[row]) : [];
    const { count } = structure.settings;
    const values =
      isCurve && count < policy.layout.fewestPieces && count > 1
        ? Array.from(firstsOf(structure.settings), (row) => lone[row]).sort((a, b) => a - b)
        : undefined;
    const ranks = values && {
      of: Int32Array.from(lone, (value) => argMin(values.map((own) => Math.abs(own - value)))),
      count,
    };
    const unchecked = ranks
      ? [{ ...ranks, kind: 'levels', names: [encoding.inputs[0].name], input: 0 } as const]
      : structure.unchecked;
    return new Splitter({ ...structure, factors, unchecked, time, ends, strata: examples.targets[0] });
  }
  return () => {
    splitter ??= find();
    return splitter;
  };
}

function phraseOf({ kind, names, count }: Factor): string {
  if (kind === 'groups') return `whole groups of ${listed(names)} (${count} in all)`;
  return `whole runs, in which ${listed(names, 4)} stay the same (${count} in all)`;
}

/** How rows are held out, as a sentence. */
export function describeSplit({ layout, factors, rows }: Splitter): string {
  const { time, settings } = layout;
  if (time) return `The latest rows by ${quoted(time.name)} were held out, and predicted from earlier ones.`;
  const levels = factors.filter(({ kind }) => kind === 'levels').flatMap(({ names }) => names);
  const phrases = [
    ...factors.filter(({ kind }) => kind === 'groups' || kind === 'runs').map(phraseOf),
    ...(levels.length > 0 ? [`whole levels of ${listed(levels, 6)}`] : []),
  ];
  if (phrases.length > 0) return `Rows were held out as ${phrases.join(', and as ')}.`;
  return settings.count < 0.95 * rows
    ? `Rows were held out together with their repeats (${counted(settings.count, 'setting')} in all).`
    : `Single rows were held out${settings.count < rows ? ', each with any repeats of it' : ''}.`;
}

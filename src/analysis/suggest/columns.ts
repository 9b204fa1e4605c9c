/** The inputs and results that a suggestion starts from: a table's or, before any run, those that the options name. */

import { logarithmOf } from '../../auto/transforms.ts';
import { indices, largest, quantile, smallest } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { listed, quoted } from '../../core/words.ts';
import type { Examples } from '../../data/encode.ts';
import type { Encoding, InputEncoding } from '../../data/encoding.ts';
import { type RawColumns, rawInputs } from '../../data/match.ts';
import { finderOf } from '../../data/names.ts';
import { readNumber } from '../../data/numerals.ts';
import { prepare } from '../../data/prepare.ts';
import { findColumn, findColumns } from '../../data/references.ts';
import { slopeColumns } from '../../data/slopes.ts';
import { Table } from '../../data/table.ts';
import { missingIn } from '../../data/views.ts';
import type { SuggestSettings } from '../../options/surrogate.ts';
import { aimOf, assignmentsIn, positionOf } from '../requests.ts';
import { partsOf, Space } from '../space.ts';

export interface Start {
  readonly space: Space;
  /** Absent until two runs have results. */
  readonly results?: { readonly encoding: Encoding; readonly examples: Examples };
  /** The runs that have no result, and are not to be repeated. */
  readonly open: RawColumns;
  readonly notes: readonly string[];
}

/** An input whose values span this factor, and crowd at the small end, was laid out by decades. */
const DECADES = { factor: 100, median: 0.1 };

type Asked = [name: string, value: string | number | readonly (string | number)[]];
const askedIn = ({ fix, range }: SuggestSettings): Asked[] => [
  ...assignmentsIn('--range', range),
  ...assignmentsIn('--fix', fix),
];

function categoriesIn([, value]: Asked): string[] | undefined {
  if (typeof value === 'number') return undefined;
  const isNumbers =
    typeof value === 'string'
      ? value.includes(':') || !Number.isNaN(readNumber(value, 'point'))
      : typeof value[0] !== 'string';
  return isNumbers ? undefined : [...new Set(partsOf(value, true).map(String))];
}

/** With logarithms where --log asks for them, or the rows are spread by decades. */
function spaceOf(table: Table, inputs: readonly InputEncoding[], values: RawColumns, options: SuggestSettings): Space {
  const names = inputs.map(({ name }) => name);
  const logged = findColumns(table, options.log).map(({ name }) => positionOf('--log', name, names, 'input'));
  const { axes } = new Space(inputs, options);
  const transformed = inputs.map((input, at) => {
    const own = values[at].filter((value) => !Number.isNaN(value));
    const { low, high } = axes[at];
    const [min, max] = own.length > 0 ? [Math.min(low, smallest(own)), Math.max(high, largest(own))] : [low, high];
    const hasLogarithm = input.kind === 'number' && (min > 0 || max < 0);
    if (logged.includes(at) && !hasLogarithm)
      throw new InputError(`--log names ${quoted(input.name)}. Only numbers of one sign have a logarithm.`);
    const isByDecades =
      min > 0 && max > DECADES.factor * min && own.length > 4 && quantile(own, 0.5) < DECADES.median * largest(own);
    return hasLogarithm && (isByDecades || logged.includes(at))
      ? { ...input, transform: logarithmOf({ min, max }) }
      : input;
  });
  return new Space(transformed, options);
}

/** A table of no rows. */
export const tableOfNames = (source: string, names: readonly string[]): Table =>
  new Table(
    source,
    0,
    names.map((name) => ({ kind: 'number', name, values: new Float64Array() })),
  );

/** The columns that are neither inputs nor targets. */
const idleIn = (table: Table, { ignore, weight }: SuggestSettings) => [
  ...[ignore, weight].flatMap((own) => findColumns(table, own)),
  ...slopeColumns(table).map(({ column }) => column),
];

function beforeResults(table: Table, targets: readonly Table['columns'][number][], options: SuggestSettings): Start {
  const asked = askedIn(options);
  const askedOf = new Map(asked.map((own) => [findColumn(table, own[0]), own]));
  const idle = [...targets, ...idleIn(table, options)];
  const lacking = table.columns
    .filter((column) => !askedOf.has(column) && !idle.includes(column))
    .map(({ name }) => name);
  if (lacking.length > 0)
    throw new InputError(
      `${table.source} has too few results to show the range of ${listed(lacking)}. Give each input a --range, such as --range ${quoted(`${lacking[0]}=0:10`)}, and each other column to --target or --ignore.`,
    );
  const forced = findColumns(table, options.categories);
  const inputs = table.columns.flatMap((column): InputEncoding[] => {
    const [own, { name }] = [askedOf.get(column), column];
    if (!own || idle.includes(column)) return [];
    const categories = forced.includes(column)
      ? partsOf(typeof own[1] === 'number' ? [own[1]] : own[1], true).map(String)
      : categoriesIn(own);
    const blank = { min: 0, max: 0, centre: 0, scale: 1, fill: 0, indicator: false };
    return [categories ? { kind: 'category', name, categories } : { kind: 'number', name, ...blank }];
  });
  const open = rawInputs(table, { inputs, output: { task: 'regress', targets: [] } });
  return { space: spaceOf(table, inputs, open, options), open, notes: table.notes };
}

/** Without a table, the options name the inputs. */
export function startOf(given: Table | undefined, options: SuggestSettings): Start {
  const [aim, asked] = [aimOf(options), askedIn(options)];
  if (!given && asked.length === 0)
    throw new InputError(
      'Give a table of runs or, for a first design, each input with its range: --range A=0:5,B=1:2.',
    );
  if (!given)
    return beforeResults(tableOfNames('The design', [...new Set(asked.map(([name]) => name))]), [], {
      ...options,
      target: undefined,
    });

  // Columns that are named, or that the options give a range, are not guessed at.
  const ranged = asked.map(([name]) => findColumn(given, name));
  const last = given.columns.findLast((column) => !idleIn(given, options).includes(column));
  const aimed = aim && findColumn(given, aim.name);
  const unranged = last && !ranged.includes(last) ? [last] : [];
  const named = findColumns(given, options.target);
  const targets = named.length > 0 ? named : aimed ? [aimed] : unranged;
  if (aim && aimed && !targets.includes(aimed))
    throw new InputError(`${aim.flag} names ${quoted(aimed.name)}, which is not among those of --target.`);
  const missing = targets.map(missingIn);
  const unfinished = indices(given.rows).filter((row) => targets.length === 0 || missing.some((own) => own(row)));
  if (given.rows - unfinished.length < 2 && (targets.length > 0 || ranged.length === given.columns.length))
    return beforeResults(given, [...targets, ...unranged], options);

  const target = options.target ?? aimed?.name;
  const { encoding, examples, notes } = prepare(given, { ...options, target, screens: false });
  // A range may add categories that no run has tried.
  const names = encoding.inputs.map(({ name }) => name);
  const inputs = encoding.inputs.map((input, at) => {
    if (input.kind === 'number') return input;
    const own = asked.filter(([name]) => finderOf(names)(name)[0] === at).flatMap((it) => categoriesIn(it) ?? []);
    const isKnown = finderOf(input.categories);
    return { ...input, categories: [...input.categories, ...own.filter((category) => isKnown(category).length === 0)] };
  });
  return {
    space: spaceOf(given, inputs, examples.inputs, options),
    results: { encoding, examples },
    open: rawInputs(given.take(unfinished), { ...encoding, inputs }),
    notes,
  };
}

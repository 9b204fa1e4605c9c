/** The next runs to make. */
import { componentsOf } from '../../auto/targets.ts';
import { indices, pick } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { Monitor } from '../../core/monitor.ts';
import { Random } from '../../core/random.ts';
import { evenSample } from '../../core/scattered.ts';
import { counted, listed, quoted } from '../../core/words.ts';
import { withTarget } from '../../data/dataset.ts';
import { type Examples, encode, rowsOfExamples } from '../../data/encode.ts';
import { hasLabels } from '../../data/encoding.ts';
import { findColumn } from '../../data/references.ts';
import type { Table } from '../../data/table.ts';
import type { SuggestSettings } from '../../options/surrogate.ts';
import { aimOf } from '../requests.ts';
import type { Point } from '../space.ts';
import { type Start, startOf } from './columns.ts';
import { covering } from './coverage.ts';
import { furthest, latinHypercube } from './design.ts';
import { improving } from './improvement.ts';
import { Runs } from './runs.ts';

export interface Suggestion {
  /** The inputs of each run, by name. */
  readonly runs: Record<string, number | string>[];
  /** The inputs' names, in the table's order. */
  readonly inputs: readonly string[];
  readonly notes: readonly string[];
}

/** The process is exact on so many runs. Of more, it takes the best and an even sample of the rest. */
const MOST_RUNS = 500;
const MOST_INPUTS = 100;
/** Targets that get a process each. */
const MOST_APART = 4;
/** Chosen numbers are rounded to about this share of their range, so that they can be read and typed. */
const RESOLUTION = 1e-6;

/** Enough for a first fit. A search for an optimum does better to start on fewer. */
export const firstDesignSize = (inputs: number, hasAim: boolean): number => (hasAim ? 2 * inputs + 2 : 10 * inputs);

/** No new run is left. */
export class Exhausted extends InputError {}

type Chooser = () => Point;

/** Nothing where the results are too few or too alike to go by. */
async function chooserOf(start: Start, aim: { at: number; sign: number } | undefined, count: number, random: Random) {
  const { space, results, open } = start;
  if (!results || results.examples.rows < Math.min(space.free.length + 2, 10)) return undefined;
  const { encoding, examples: all } = results;
  const valuesIn = ({ targets }: Examples) =>
    Float64Array.from(targets[aim?.at ?? 0], (value) => (aim?.sign ?? 1) * value);
  const orderOf = (values: Float64Array) => indices(values.length).sort((a, b) => values[a] - values[b]);
  const best = aim ? orderOf(valuesIn(all)).subarray(0, MOST_RUNS / 5) : [];
  const kept = Int32Array.from(new Set([...best, ...evenSample(all.rows, MOST_RUNS)])).sort();
  const examples = rowsOfExamples(all, kept);
  const [runs, monitor] = [new Runs(space, examples.inputs, open, examples.weights), new Monitor()];
  const varies = (values: Float64Array) => values.some((value) => value !== values[0]);
  let choose: Chooser | undefined;
  if (aim) {
    const values = valuesIn(examples);
    const incumbents = space.pointsAt(examples.inputs.map((own) => pick(own, orderOf(values).subarray(0, 3))));
    if (varies(values)) choose = await improving(runs, values, incumbents, random, monitor);
  } else {
    const data = encode(encoding, examples);
    const targets = Array.from(indices(data.outputs), (j) => withTarget(data, j).y).filter(varies);
    const isApart = encoding.output.task === 'regress' && targets.length <= MOST_APART;
    const shared = () =>
      componentsOf(data)
        ?.slice(0, MOST_APART)
        .map(({ scores }) => scores) ?? targets;
    if (targets.length > 0)
      choose = await covering(runs, isApart ? targets.map((own) => [own]) : [shared()], count, random, monitor);
  }
  return choose && { choose, runs };
}

function rounded({ space }: Start, point: Point): Suggestion['runs'][number] {
  const entries = Object.entries(space.rowOf(point)).map(([name, value]) => {
    const at = space.inputs.findIndex((input) => input.name === name);
    const { low, high, levels, valueAt } = space.axes[at];
    if (typeof value === 'string' || levels || value === low || value === high) return [name, value];
    const step = Math.abs(valueAt(point[at] + RESOLUTION) - valueAt(point[at] - RESOLUTION)) / 2;
    const digits = Math.min(17, Math.max(1, Math.ceil(Math.log10(Math.abs(value) / step)) + 1 || 1));
    return [name, Math.min(high, Math.max(low, Number(value.toPrecision(digits))))];
  });
  return Object.fromEntries(entries);
}

function aimIn(table: Table | undefined, { results }: Start, options: SuggestSettings) {
  const aim = aimOf(options);
  if (!aim || !results || !table) return undefined;
  const [{ output }, { name }] = [results.encoding, findColumn(table, aim.name)];
  if (output.task === 'regress' && !hasLabels({ output }))
    return { at: output.targets.findIndex((own) => own.name === name), sign: aim.sign };
  throw new InputError(`${aim.flag} needs a target of numbers, and ${quoted(name)} holds classes.`);
}

export async function suggestRuns(table: Table | undefined, options: SuggestSettings): Promise<Suggestion> {
  const start = startOf(table, options);
  const [{ space, results, open }, aim] = [start, aimIn(table, start, options)];
  const [{ free }, inputs] = [space, space.inputs.map(({ name }) => name)];
  if (free.length === 0)
    throw new InputError(
      `There is nothing to choose, since ${listed(inputs)} cannot vary. Give a --range, or --fix less.`,
    );
  if (free.length > MOST_INPUTS)
    throw new InputError(
      `At most ${MOST_INPUTS} inputs can be chosen, and ${free.length} are free. Hold some with --fix.`,
    );
  const made = (results?.examples.rows ?? 0) + open[0].length;
  const count = options.count ?? (made === 0 ? firstDesignSize(free.length, aimOf(options) !== undefined) : 1);
  const random = new Random(((options.seed ?? 0) + 7919 * made) % 2 ** 31);
  const chooser = await chooserOf(start, aim, count, random);
  const all = new Runs(space, results?.examples.inputs ?? open.map(() => new Float64Array()), open);
  const design = made === 0 ? latinHypercube(space, count, random) : [];
  const points: Point[] = [];
  while (points.length < count) {
    const wanted = design[points.length] ?? chooser?.choose();
    const point = wanted && all.areNew([wanted])[0] ? wanted : furthest(all, random);
    if (!all.areNew([point])[0]) break;
    for (const runs of [all, chooser?.runs]) runs?.plan(point);
    points.push(point);
  }
  if (points.length === 0)
    throw new Exhausted('Every run that --fix and --range allow is in the table. Widen a --range.');
  const notes = [
    ...start.notes,
    ...(results?.examples.slopes ? ['The runs are chosen by the values alone. The known slopes serve the fit.'] : []),
    ...(open[0].length > 0 && results ? ['Runs with no result count as under way, and are not suggested again.'] : []),
    ...(made > 0 && !chooser
      ? ['The results are too few or too alike to go by, so these runs only fill the space.']
      : []),
    ...(points.length < count ? [`Only ${counted(points.length, 'new run')} could be found within the ranges.`] : []),
  ];
  return { runs: points.map((point) => rounded(start, point)), inputs, notes };
}

/** The inputs at which a model's target is least or greatest, or has a given value. */
import { indices } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { Random } from '../core/random.ts';
import { figure, listed, quoted } from '../core/words.ts';
import { featuresOf, hasLabels, outputWidth } from '../data/encoding.ts';
import { predictColumns } from '../engine/predict/columns.ts';
import type { ModelData } from '../model/model.ts';
import type { OptimizeOptions } from '../options/surrogate.ts';
import { Intervals } from '../uncertainty/intervals.ts';
import { checkRange } from '../uncertainty/range.ts';
import { type Scored, violationOf } from './descent.ts';
import { measureOf, outputAt, outputNames, predictionWork } from './outputs.ts';
import { aimOf, assignmentsIn, type Condition, conditionsIn, numberIn } from './requests.ts';
import { searchGlobally } from './search.ts';
import { type Point, Space } from './space.ts';
import { rememberedRows, type Support, supportOf } from './support.ts';

export interface Solution {
  readonly inputs: Readonly<Record<string, number | string>>;
  /** The predicted targets, or a classifier's probabilities. */
  readonly outputs: Readonly<Record<string, number>>;
  /** Absent where the model has none. */
  readonly intervals?: Readonly<Record<string, { readonly low: number; readonly high: number }>>;
  /** Whether it lies in the trained range and, as far as the model remembers them, near the rows. */
  readonly supported: boolean;
}

/** The best solution, with all that were found. It is plain data, as `--json` prints it. */
export interface Optimum extends Solution {
  readonly solutions: readonly Solution[];
  /** The share of new rows that the intervals hold. */
  readonly level: number;
  readonly notes: readonly string[];
}

/** In multiply-adds, for the sample and again for the local searches. */
const WORK = 8e8;
const SAMPLE = { least: 500, most: 8000 };
const STARTS = { least: 6, most: 40 };
/** About how many gradients a local search takes. */
const USUAL_STEPS = 25;
const MOST_FREE = 200;
/** Solutions nearer than this, in ranges of the inputs, are one: where they are isolated, and along a family. */
const APART = { isolated: 0.004, family: 0.15 };

const within = (value: number, { least, most }: typeof SAMPLE) => Math.round(Math.min(most, Math.max(least, value)));

type Constraint = Condition & { readonly at: number };

const holds = (value: number, { relation, value: limit }: Constraint) =>
  relation === '=' || (relation === '<=' ? value <= limit : value >= limit);

class Request {
  readonly space: Space;
  readonly aim?: { readonly at: number; readonly sign: number };
  /** The matches come first. */
  readonly constraints: readonly Constraint[];
  readonly equalities: number;
  readonly names: readonly string[];
  private readonly predictor;
  private readonly sample: readonly Point[];
  private readonly starts: number;

  constructor(
    readonly model: ModelData,
    options: OptimizeOptions,
  ) {
    const { encoding } = model;
    const aim = aimOf(options);
    const matches = assignmentsIn('--match', options.match).map(([name, value]) => ({
      name,
      relation: '=' as const,
      value: numberIn('--match', name, value),
    }));
    if (!aim && matches.length === 0)
      throw new InputError('Say what to look for, with --minimize, --maximize or --match.');
    this.names = outputNames(encoding);
    this.aim = aim && { at: outputAt(encoding, aim.flag, aim.name), sign: aim.sign };
    this.constraints = [...matches, ...conditionsIn(options.require)].map((constraint) => ({
      ...constraint,
      at: outputAt(encoding, constraint.relation === '=' ? '--match' : '--require', constraint.name),
    }));
    this.equalities = matches.length;
    // An input that the model does not read has no best value, so it stays at its mean.
    const inputs = encoding.inputs.map((input) =>
      input.kind === 'number' && input.scale === 0 ? { ...input, min: input.fill, max: input.fill } : input,
    );
    this.space = new Space(inputs, options);
    const { free } = this.space;
    if (free.length > MOST_FREE)
      throw new InputError(
        `At most ${MOST_FREE} inputs can be searched, and ${free.length} are free. Hold some with --fix.`,
      );
    this.predictor = predictColumns(model);
    const affordable = WORK / predictionWork(model);
    const rows = rememberedRows(model);
    const size = rows?.find(Boolean)?.length ?? 0;
    this.sample = [
      ...this.space.sample(within(affordable, SAMPLE), new Random(options.seed ?? 0)),
      ...this.space.pointsAt(inputs.map((_, at) => rows?.[at] ?? new Float64Array(size).fill(Number.NaN))),
    ];
    this.starts = within(affordable / USUAL_STEPS / (2 * free.length + 8), STARTS);
  }

  predict(points: readonly Point[]): Float64Array {
    return this.predictor(this.space.columnsOf(points), points.length);
  }

  /** The ends of the local searches, and those of them that meet every condition. */
  search(support?: Support, constraints = this.constraints): { ends: Scored[]; met: Scored[] } {
    const { space, aim, model } = this;
    const [width, equalities] = [
      outputWidth(model.encoding),
      constraints.filter(({ relation }) => relation === '=').length,
    ];
    const termOf = (at: number, sign: number, limit?: number) => {
      const measure = measureOf(model.encoding, at);
      const origin = limit === undefined ? 0 : measure(limit);
      return (values: Float64Array, row: number) => sign * (measure(values[row * width + at]) - origin);
    };
    const terms = [
      aim ? termOf(aim.at, aim.sign) : () => 0,
      ...constraints.map(({ at, relation, value }) => termOf(at, relation === '>=' ? -1 : 1, value)),
    ];
    const score = (points: readonly Point[]) => {
      const columns = space.columnsOf(points);
      const [values, excess] = [this.predictor(columns, points.length), support?.(columns)];
      const size = terms.length + (excess ? 1 : 0);
      const all = new Float64Array(points.length * size);
      return points.map((_, row) => {
        for (let k = 0; k < size; k++)
          all[row * size + k] = k < terms.length ? terms[k](values, row) : (excess?.[row] ?? 0);
        return all.subarray(row * size, (row + 1) * size);
      });
    };
    const ends = searchGlobally({ space, equalities, precision: 1e-10, score }, this.sample, this.starts);
    // Beyond its domain a transform is level, so the raw values have the last word.
    const met = ends.filter(({ point, scores }) => {
      const values = this.predict([point]);
      return (
        violationOf(scores, equalities) === 0 &&
        constraints.every((constraint) => holds(values[constraint.at], constraint))
      );
    });
    return { ends, met };
  }

  /** Names the conditions that the nearest point misses. */
  failure({ point, scores }: Scored, where: string, wayOut: string): InputError {
    const values = this.predict([point]);
    const asked = this.constraints.map(({ at, relation, value }) => `${quoted(this.names[at])} ${relation} ${value}`);
    const reached = [
      ...new Set(this.constraints.map(({ at }) => `${quoted(this.names[at])} = ${figure(values[at], 6)}`)),
    ];
    if (!scores.every(Number.isFinite)) return new InputError('The predictions overflow. Check --fix and --range.');
    return new InputError(
      `There is no solution: no inputs ${where} give ${asked.join(' and ')}. The nearest give ${reached.join(' and ')}. ${wayOut}`,
    );
  }
}

function distinct(space: Space, found: readonly Scored[], apart: number): Point[] {
  const kept: Point[] = [];
  for (const { point } of found)
    if (kept.every((own) => space.squaredDistance(own, point) > apart ** 2)) kept.push(point);
  return kept;
}

/** Searches everywhere first: a best point that is supported needs no more. */
function solve(request: Request, support: Support | undefined, count: number, notes: string[]): Scored[] {
  const { space, aim } = request;
  const open = request.search();
  if (open.met.length === 0) throw request.failure(open.ends[0], 'in range', 'Ask for less, or widen --range.');
  const excess = support?.(space.columnsOf(open.met.map(({ point }) => point)));
  const near = open.met.filter((_, at) => !excess || excess[at] <= 0);
  if (near.length === open.met.length || (aim && count === 1 && near[0] === open.met[0])) return near;
  const held = request.search(support);
  // What the first search found may lie where the second did not start.
  const met = [...near, ...held.met].sort((a, b) => a.scores[0] - b.scores[0]);
  if (met.length > 0) {
    const gain = met[0].scores[0] - open.met[0].scores[0];
    if (aim && gain > 1e-3) {
      const value = figure(request.predict([open.met[0].point])[aim.at], 6);
      notes.push(
        `The search stayed near the rows. Far from them, where it is a guess, the model gives ${quoted(request.names[aim.at])} = ${value}; --extrapolate goes there.`,
      );
    }
    return met;
  }
  if (request.constraints.length > 0 && request.search(support, []).met.length > 0)
    throw request.failure(held.ends[0], 'near the rows', 'Far from them the model has one; --extrapolate goes there.');
  notes.push('No rows lie near any point that --fix and --range allow.');
  return open.met;
}

export function optimum(model: ModelData, options: OptimizeOptions): Optimum {
  const request = new Request(model, options);
  const [{ space, names, aim, equalities }, { encoding, uncertainty }] = [request, model];
  const { count = aim ? 1 : 10, interval: level = 0.95, extrapolate } = options;
  const intervals = (uncertainty && !hasLabels(encoding)) || options.interval ? new Intervals(model) : undefined;
  const [support, notes] = [supportOf(model), [] as string[]];
  const found = solve(request, extrapolate ? undefined : support, count, notes);
  const isFamily = !aim && space.continuous.length > equalities;
  // Of equal matches, the one that the model is surest of comes first.
  const standardErrors = aim
    ? undefined
    : intervals?.standardErrors(space.columnsOf(found.map(({ point }) => point)), found.length).errors;
  const standardErrorOf = (at: number) => standardErrors?.[at * names.length + request.constraints[0].at] ?? 0;
  const order = Array.from(
    indices(found.length).sort((a, b) => standardErrorOf(a) - standardErrorOf(b) || a - b),
    (at) => found[at],
  );
  const all = distinct(space, order, isFamily || aim ? APART.family : APART.isolated);
  const points = all.slice(0, count);

  const [columns, values] = [space.columnsOf(points), request.predict(points)];
  const ends = intervals?.ends(intervals.standardErrors(columns, points.length), level);
  const [excess, { flags, outside }] = [support?.(columns), checkRange(encoding, columns, points.length)];
  const solutions = points.map((point, row): Solution => {
    const byName = <Value>(valueAt: (at: number) => Value) =>
      Object.fromEntries(names.map((name, j) => [name, valueAt(row * names.length + j)]));
    return {
      inputs: space.rowOf(point),
      outputs: byName((at) => values[at]),
      intervals: ends && byName((at) => ({ low: ends.low[at], high: ends.high[at] })),
      supported: !flags[row] && !((excess?.[row] ?? 0) > 0),
    };
  });
  const unread = encoding.inputs.filter(
    (input) => input.kind === 'number' && input.min < input.max && featuresOf(input).length === 0,
  );
  const remarks = [
    isFamily &&
      'More inputs are free than targets are matched, so these are samples of a family of solutions. Narrow it with --fix, or choose with --minimize or --maximize.',
    !aim && !isFamily && all.length > count && `There are at least ${all.length} solutions; --count lists more.`,
    outside.length > 0 &&
      `The answer lies outside the trained range in ${listed(outside.map(({ name }) => name))}, so it is a guess.`,
    excess?.some((own) => own > 0) && 'The answer lies far from the rows, so it is a guess.',
    !support && !extrapolate && 'This model does not remember its rows, so the search covered the whole trained range.',
    unread.length > 0 &&
      `The model does not read ${listed(unread.map(({ name }) => name))}, so any value will do there.`,
  ];
  return { ...solutions[0], solutions, level, notes: [...notes, ...remarks.filter((own) => typeof own === 'string')] };
}

/** The inputs at which a model's target is least or greatest, or has a given value. */

import { indices } from '../core/arrays.ts';
import { figure, listed, quoted } from '../core/words.ts';
import { featuresOf, hasLabels } from '../data/encoding.ts';
import type { ModelData } from '../model/model.ts';
import type { OptimizeOptions } from '../options/surrogate.ts';
import { Intervals } from '../uncertainty/intervals.ts';
import { checkRange } from '../uncertainty/range.ts';
import type { Scored } from './descent.ts';
import { Request } from './problem.ts';
import type { Point, Space } from './space.ts';
import { type Support, supportOf } from './support.ts';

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

/** Solutions nearer than this, in ranges of the inputs, are one: where they are isolated, and along a family. */
const APART = { isolated: 0.004, family: 0.15 };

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

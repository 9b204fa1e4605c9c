import { sum } from '../core/arrays.ts';
import { Random } from '../core/random.ts';
import { type InputEncoding, type NumberTarget, targetNames } from '../data/encoding.ts';
import type { ModelData } from '../model/model.ts';
import type { Job } from './language.ts';
import { programOf } from './loops/program.ts';
import { runnable } from './loops/run.ts';
import type { Operation, Operations } from './operations.ts';
import { planOf } from './plan/plan.ts';
import { toleranceOf } from './tolerance.ts';

export interface FloatError {
  /** How many points of the trained ranges were tried. */
  readonly points: number;
  /** Whether the differences are shares of the prediction. */
  readonly relative: boolean;
  /** The largest difference from `predict`, by target. For a classifier, the largest in any probability. */
  readonly worst: Readonly<Record<string, number>>;
}

/** Exact predictions, row by row, from one array for each input. */
export type Exact = (columns: readonly Float64Array[], rows: number) => Float64Array;

const [MULTIPLY_ADDS, FEWEST_POINTS, MOST_POINTS] = [2e7, 16, 20_000];
/** What one factor of a kernel unit costs, in multiply-adds. */
const FACTOR_COST = 10;

function costOf(operation: Operation): number {
  if (operation.kind === 'kernel') return operation.size * operation.inputs.length * FACTOR_COST;
  return operation.size * (operation.kind === 'sums' ? operation.window.length : 1);
}

function pointCount({ members }: Operations): number {
  const work = sum(members.flat().map(([operation]) => costOf(operation)));
  return Math.max(FEWEST_POINTS, Math.min(MOST_POINTS, Math.floor(MULTIPLY_ADDS / work)));
}

export function sample(input: InputEncoding, random: Random, gaps = true): number {
  if (input.kind === 'category') return random.below(input.categories.length);
  const { min, max, indicator, transform } = input;
  const draw = random.uniform();
  if (draw < 0.02) return draw < 0.01 ? min : max;
  if (draw < 0.04 && indicator && gaps) return Number.NaN;
  if (draw < 0.5 || !transform) return random.uniform(min, max);
  // Even draws would all miss the lower decades.
  const { origin } = transform;
  return Math.min(max, Math.max(min, origin + (min - origin) * ((max - origin) / (min - origin)) ** random.uniform()));
}

/** Between the rows a prediction can come closer to zero than any target does, which would inflate a share. */
const leastSize = ({ min, max }: NumberTarget) => Math.max(min, -max, 0);

/** What a difference in output `j` is a share of. */
export const unitOf = ({ encoding: { output } }: ModelData, relative: boolean, j: number, value: number) =>
  (relative && output.task === 'regress' && Math.max(Math.abs(value), leastSize(output.targets[j]))) || 1;

export function measureRounding(
  model: ModelData,
  exact: Exact,
  { operations, precision, arithmetic }: Pick<Job, 'operations' | 'precision' | 'arithmetic'>,
): FloatError {
  const { encoding } = model;
  const { inputs, output } = encoding;
  const [points, width, random] = [pointCount(operations), operations.decode.size, new Random(0)];
  const columns = inputs.map((input) => Float64Array.from({ length: points }, () => sample(input, random)));
  const expected = exact(columns, points);
  const Numbers = precision === 'float' ? Float32Array : Float64Array;
  const [row, result] = [new Numbers(inputs.length), new Numbers(width)];
  const run = runnable(programOf(planOf(operations, { checked: true })), arithmetic, row, result);
  const relative = output.task === 'regress' && toleranceOf(model).relative;
  const names = targetNames(encoding);
  const worst = new Float64Array(names.length);
  for (let point = 0; point < points; point++) {
    for (let i = 0; i < row.length; i++) row[i] = columns[i][point];
    run();
    for (let j = 0; j < width; j++) {
      const [value, target] = [expected[point * width + j], names.length === width ? j : 0];
      worst[target] = Math.max(worst[target], Math.abs(result[j] - value) / unitOf(model, relative, j, value));
    }
  }
  return { points, relative, worst: Object.fromEntries(names.map((name, j) => [name, worst[j]])) };
}

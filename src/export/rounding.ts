/** How far exported code strays from `predict`, by running it at points of the trained ranges. */
import { sum } from '../core/arrays.ts';
import { Random } from '../core/random.ts';
import { type InputEncoding, type NumberTarget, targetNames } from '../data/encoding.ts';
import type { ModelData } from '../model/model.ts';
import { rangesOf } from './columns.ts';
import type { Job, Precision } from './language.ts';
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

function sample(input: InputEncoding, random: Random, gaps = true): number {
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
const unitOf = ({ encoding: { output } }: ModelData, relative: boolean, j: number, value: number) =>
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

/** A row, its outputs by `predict`, and how far from each a sound build may be. */
export interface Case {
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
  readonly allowed: readonly number[];
}

const CASES = 8;
/** Another compiler and maths library round in their own ways, so a build may stray this many times as far as ours. */
const MARGIN = 8;
/** And always this far, as a share of the output's size. */
const LEAST_ALLOWED = { float: 1e-6, double: 1e-11 };

/** The lowest inputs, the highest, and some between. `measured` widens what is allowed to what rounding does. */
export function referenceCases(model: ModelData, exact: Exact, precision: Precision, measured?: FloatError): Case[] {
  const { encoding } = model;
  const [ranges, names, random] = [rangesOf(encoding), targetNames(encoding), new Random(1)];
  const columns = encoding.inputs.map((input, i) => {
    const { min, max } = ranges.inputs[i];
    const readable = (value: number) => Math.min(max, Math.max(min, Number(value.toPrecision(5))));
    const between = Array.from({ length: CASES - 2 }, () => readable(sample(input, random, false)));
    return Float64Array.from([min, max, ...between]);
  });
  const [values, width] = [exact(columns, CASES), ranges.outputs.length];
  function allowed(value: number, j: number): number {
    const { min, max } = ranges.outputs[j];
    const strayed = measured ? measured.worst[names[j] ?? names[0]] * unitOf(model, measured.relative, j, value) : 0;
    return MARGIN * strayed + LEAST_ALLOWED[precision] * Math.max(Math.abs(value), max - min);
  }
  return Array.from({ length: CASES }, (_, row) => {
    const outputs = Array.from(values.subarray(row * width, (row + 1) * width));
    return { inputs: columns.map((column) => column[row]), outputs, allowed: outputs.map(allowed) };
  });
}

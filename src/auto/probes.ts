/** Points at which a model may be used, as raw columns. */

import { columnOf, indices } from '../core/arrays.ts';
import { Random } from '../core/random.ts';
import { evenSample } from '../core/scattered.ts';
import { type Examples, rowsOfExamples } from '../data/encode.ts';
import { pointsBetween, pointsInBox, type RegionPlan } from '../data/region.ts';
import { policy } from './policy.ts';
import type { Sample } from './study.ts';

/** The points that `draw` finds among raw rows. */
export function rawPoints(
  draw: typeof pointsBetween,
  { rows, inputs: columns }: Examples,
  plan: RegionPlan,
): Float64Array[] {
  const inputs = columns.length;
  const x = new Float64Array(rows * inputs).map((_, at) => columns[at % inputs][Math.floor(at / inputs)]);
  const points = draw({ x, rows, inputs, outputs: 0, y: new Float64Array() }, plan);
  return columns.map((_, input) => columnOf(points, inputs, input));
}

interface ProbePlan {
  readonly count: number;
  /** In the whole box of the inputs' ranges, and not only between neighbouring rows. */
  readonly inBox: boolean;
  readonly seed?: number;
}

export function probesOf(
  { encoding }: Pick<Sample, 'encoding'>,
  examples: Examples,
  { count, inBox, seed = 0 }: ProbePlan,
): Float64Array[] {
  const sample = rowsOfExamples(examples, evenSample(examples.rows, policy.sample.linear));
  const free = Array.from(indices(sample.inputs.length)).filter(
    (at) => encoding.inputs[at].kind === 'number' && !sample.inputs[at].includes(Number.NaN),
  );
  return rawPoints(inBox ? pointsInBox : pointsBetween, sample, { count, random: new Random(seed), free });
}

/** Rows of the table, with some of their inputs drawn anew. Unless `inBox`, most keep most of theirs, and a few keep none. */
export function pointsAround(sample: Pick<Sample, 'encoding'>, examples: Examples, plan: ProbePlan): Float64Array[] {
  const drawn = probesOf(sample, examples, { ...plan, inBox: true });
  if (plan.inBox) return drawn;
  const random = new Random((plan.seed ?? 0) + plan.count);
  for (const point of indices(plan.count)) {
    const [row, share] = [random.below(examples.rows), random.uniform() ** 2];
    for (const [input, values] of drawn.entries())
      if (random.uniform() > share) values[point] = examples.inputs[input][row];
  }
  return drawn;
}

/** Points at which a model may be used, as raw columns. */

import { columnOf, indices } from '../core/arrays.ts';
import { Random } from '../core/random.ts';
import { evenSample } from '../core/scattered.ts';
import { type Examples, rowsOfExamples } from '../data/encode.ts';
import { pointsBetween, pointsInBox } from '../data/region.ts';
import { policy } from './policy.ts';
import type { Sample } from './study.ts';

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
  const { rows, inputs: columns } = rowsOfExamples(examples, evenSample(examples.rows, policy.sample.linear));
  const inputs = columns.length;
  const x = new Float64Array(rows * inputs).map((_, at) => columns[at % inputs][Math.floor(at / inputs)]);
  const free = Array.from(indices(inputs)).filter(
    (at) => encoding.inputs[at].kind === 'number' && !columns[at].includes(Number.NaN),
  );
  const data = { x, rows, inputs, outputs: 0, y: new Float64Array() };
  const points = (inBox ? pointsInBox : pointsBetween)(data, { count, random: new Random(seed), free });
  return columns.map((_, input) => columnOf(points, inputs, input));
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

/** A table's rows on their way to a study: joined, thinned out, and scaled. */

import { columnOf, indices, largest } from '../core/arrays.ts';
import type { Dataset } from '../data/dataset.ts';
import { meansOf, type Partition, weightsOf } from '../data/distinct.ts';
import { type Examples, encode, encodeInputs, rowsOfExamples } from '../data/encode.ts';
import { type Encoding, features, type NumberInput, type NumberTarget, outputWidth, viewOf } from '../data/encoding.ts';
import { describeNumbers } from '../data/learn-encoding.ts';
import type { Range } from '../data/transform.ts';
import { norm, scaled } from '../linalg/vector.ts';
import { centred } from '../training/kernel/warp.ts';
import { policy } from './policy.ts';
import type { Run } from './run.ts';
import type { Sample } from './study.ts';
import { withTransform } from './transforms.ts';

function meansOfKnown(values: Float64Array, parts: Partition): Float64Array {
  const known = meansOf(
    values.map((value) => Number(!Number.isNaN(value))),
    parts,
  );
  return meansOf(
    values.map((value) => value || 0),
    parts,
  ).map((mean, part) => mean / known[part]);
}

/** One row for each part, at its mean and with its total weight. */
export function mergedExamples(examples: Examples, parts: Partition): Examples {
  const { inputs, targets, weights } = examples;
  if (parts.count === examples.rows) return { ...examples, weights: weights && weightsOf(parts, weights) };
  const means = (values: ArrayLike<number>) => meansOf(values, parts, weights);
  return {
    rows: parts.count,
    inputs: inputs.map(means),
    targets: targets.map(means),
    weights: weightsOf(parts, weights),
    ...(examples.slopes && {
      slopes: examples.slopes.map((own) => ({ ...own, values: meansOfKnown(own.values, parts) })),
    }),
  };
}

/** Comes so near zero, for its size, that a fit could cross it. */
const staysPositive = ({ min, max }: Range) => min > 0 && min < max / policy.targets.nearZero;

/** The same columns and transforms, with their ranges and scales taken from these rows. */
export function rescaled({ inputs, output }: Encoding, examples: Examples): Encoding {
  function own<Column extends NumberInput | NumberTarget>(column: Column, values: ArrayLike<number>): Column {
    const { min, max, centre, scale } = describeNumbers(values, examples.weights);
    if (column.scale === 0 || scale === 0) return { ...column, min, max, centre, scale: 0 };
    const ranged = { ...column, min, max, centre, scale };
    return column.transform ? withTransform(ranged, column.transform, values, examples.weights) : ranged;
  }
  const numbers = inputs.map((input, at) => {
    if (input.kind === 'category') return input;
    return { ...own(input, examples.inputs[at]), fill: describeNumbers(examples.inputs[at], examples.weights).centre };
  });
  if (output.task === 'classify') return { inputs: numbers, output };
  const targets = output.targets
    .map(({ atLeast, ...target }, j) => own(target, examples.targets[j]))
    .map((target) => (staysPositive(target) || target.classes ? { ...target, atLeast: 0 } : target));
  return { inputs: numbers, output: { ...output, targets } };
}

/** The positions of the rows that are left, and the sample of those. */
export function without(sample: Sample, dropped: Int32Array): { kept: Int32Array; sample: Sample } {
  const gone = new Set(dropped);
  const kept = indices(sample.examples.rows).filter((row) => !gone.has(row));
  if (dropped.length === 0) return { kept, sample };
  const rows = rowsOfExamples(sample.examples, kept);
  const examples = mergedExamples(rows, { of: indices(kept.length), count: kept.length });
  return {
    kept,
    sample: { examples, encoding: rescaled(sample.encoding, examples), splitter: sample.splitter.take(kept) },
  };
}

/**
 * The rows as candidates see them. Each error is multiplied by the slope of its target's transform, or by that over
 * the target, to the power `rawness`, and these factors are brought to a size near 1.
 */
export function scaledRows(
  { encoding, examples }: Pick<Sample, 'encoding' | 'examples'>,
  relative: boolean | undefined,
  rawness: number,
): Dataset {
  const data = encode(encoding, examples, { relative, raw: true });
  const errorScales = data.errorScales?.map((scale) => scale ** rawness);
  if (!errorScales) return data;
  const { outputs } = data;
  const sizes = Array.from(indices(outputs), (j) => {
    const own = columnOf(errorScales, outputs, j);
    const top = largest(own);
    return top * (norm(scaled(own, 1 / top)) / Math.sqrt(own.length)) || 1;
  });
  return {
    ...data,
    errorScales: errorScales.map((scale, at) => scale / sizes[at % outputs] || Number(sizes[at % outputs] === 1)),
  };
}

/** For one target, the noise of each row that would be even in the units that errors are measured in. */
export function rawNoiseOf({ errorScales, outputs }: Dataset, rawness: number): Float64Array | undefined {
  if (!errorScales || outputs > 1) return undefined;
  const logs = centred(errorScales.map((scale) => (-2 / rawness) * Math.log(scale)));
  return logs.map(Math.exp);
}

export const isConstant = ({ encoding, examples }: Sample) =>
  features(encoding).length === 0 || examples.targets.every((values) => values.every((value) => value === values[0]));

/** The features without the learnt transforms, if there are any. Those that the user asked for are not optional. */
export function plainInputsOf(
  { recipe }: Run,
  encoding: Encoding,
  { inputs, rows }: Pick<Examples, 'inputs' | 'rows'>,
): Dataset['x'] | undefined {
  const isBent =
    recipe.log === undefined && encoding.inputs.some((input) => input.kind === 'number' && input.transform);
  return isBent ? encodeInputs(viewOf(encoding, { plain: true }), inputs, rows) : undefined;
}

export const sizeOfSample = ({ encoding, examples, splitter }: Sample) => ({
  rows: splitter.layout.readings?.count ?? examples.rows,
  inputs: features(encoding).length,
  outputs: outputWidth(encoding),
});

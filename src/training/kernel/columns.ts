/** Between a dataset's features and the columns that kernel units read. */

import { indices } from '../../core/arrays.ts';
import { type Dataset, withTarget } from '../../data/dataset.ts';
import { type FeatureSpan, pointsOf } from '../../data/spans.ts';
import type { KernelShape } from '../../engine/kernel/matrix.ts';
import { addScaled, product } from '../../linalg/vector.ts';
import type { ProfileName } from '../../network/profiles.ts';
import type { KernelProblem } from './problem.ts';

/** `rawNoise` is the noise of each row that would be even in the units that the user measures errors in. */
export function kernelProblem(
  profile: ProfileName,
  data: Dataset,
  spans: readonly FeatureSpan[],
  rawNoise?: Float64Array,
): KernelProblem {
  const points = pointsOf(data, spans);
  const even = new Float64Array(data.rows).map((_, row) => 1 / (data.weights?.[row] ?? 1));
  const gaps = points
    .filter((_, at) => spans[at].marksGaps)
    .reduce((all, own) => addScaled(all, 1, own), new Float64Array(data.rows));
  return {
    profile,
    inputs: spans.map(({ count, leastLength }, at) => ({ values: points[at], isCategory: count > 1, leastLength })),
    targets: Array.from(indices(data.outputs), (j) => ({ values: withTarget(data, j).y })),
    noises: [
      even,
      rawNoise ? product(even, rawNoise) : new Float64Array(data.rows),
      ...(spans.some(({ marksGaps }) => marksGaps) ? [product(even, gaps)] : []),
    ],
  };
}

/** The layer's weights, for centres at these rows. Two categories differ in two features, which share their factor. */
export function kernelWeights(
  { x, rows, inputs }: Dataset,
  spans: readonly FeatureSpan[],
  shape: KernelShape,
): Float64Array {
  const weights = new Float64Array((2 + rows) * inputs);
  spans.forEach(({ first, count }, at) => {
    for (let feature = first; feature < first + count; feature++) {
      weights[feature] = shape.steepness[at];
      weights[inputs + feature] = count > 1 ? 1 - Math.sqrt(1 - shape.shares[at]) : shape.shares[at];
      for (let row = 0; row < rows; row++) weights[2 * inputs + feature * rows + row] = x[row * inputs + feature];
    }
  });
  return weights;
}

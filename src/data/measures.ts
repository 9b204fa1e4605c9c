/** How far predictions are from the targets: in raw units for the user, and in scaled ones for training. */

import * as v from 'valibot';
import { argMax, indices } from '../core/arrays.ts';
import { dot } from '../linalg/vector.ts';
import { type Dataset, rowShares } from './dataset.ts';
import { softmax } from './decode.ts';
import type { Examples } from './encode.ts';
import { type Encoding, hasLabels, outputWidth } from './encoding.ts';
import { labelFor } from './labels.ts';

/** A yes/no target also has the share of rows that got the wrong label. The rest are then of its probability. */
const targetErrors = v.strictObject({
  rmse: v.number(),
  mae: v.number(),
  maxError: v.number(),
  errorRate: v.optional(v.number()),
});
export const errorsSchema = v.union([v.array(targetErrors), v.strictObject({ errorRate: v.number() })]);
/** One entry for each target, or the share of rows that got the wrong class. */
export type Errors = v.InferOutput<typeof errorsSchema>;

/** `predictions` are decoded outputs. With `relative`, each error is a share of its target. Rows with no target do not count. */
export function measureErrors(
  encoding: Encoding,
  predictions: Float64Array,
  { rows, targets, weights }: Omit<Examples, 'inputs'>,
  relative = false,
): Errors {
  const width = outputWidth(encoding);
  function statistics(errorAt: (row: number) => number) {
    let [total, maxError, absolute, squares] = [0, 0, 0, 0];
    const errors = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      errors[row] = weights?.[row] === 0 ? 0 : Math.abs(errorAt(row));
      if (errors[row] > maxError) maxError = errors[row];
    }
    // Errors are summed as shares of the largest, so that their squares cannot overflow.
    const unit = maxError || 1;
    for (let row = 0; row < rows; row++) {
      if (Number.isNaN(errors[row])) continue;
      const [weight, error] = [weights?.[row] ?? 1, errors[row] / unit];
      total += weight;
      absolute += weight * error;
      squares += weight * error * error;
    }
    return { rmse: unit * Math.sqrt(squares / total), mae: unit * (absolute / total), maxError };
  }
  if (encoding.output.task === 'regress')
    return targets.map((values, j) => ({
      ...statistics((row) => (predictions[row * width + j] - values[row]) / (relative ? values[row] : 1)),
      ...(hasLabels(encoding) && {
        errorRate: statistics((row) => Math.sign(labelFor(predictions[row * width + j]) - values[row])).mae,
      }),
    }));
  const chosen = (row: number) => argMax(predictions.subarray(row * width, (row + 1) * width));
  return {
    errorRate: statistics((row) =>
      Number.isNaN(targets[0][row]) ? Number.NaN : Number(chosen(row) !== targets[0][row]),
    ).mae,
  };
}

/** Outputs less scaled targets, in the units that training weighs them in. */
export const residualsOf = (outputs: Float64Array, { y, errorScales }: Dataset): Float64Array =>
  outputs.map((output, at) => (output - y[at]) * (errorScales?.[at] ?? 1));

/** Errors whose squares add up to the mean one. A classifier's are of probabilities, since a few confident mistakes would rule its log loss. */
export function weightedErrors(outputs: Float64Array, data: Dataset, areLogits: boolean): Float64Array {
  const shares = rowShares(data);
  const residuals = residualsOf(areLogits ? softmax(outputs, data.outputs) : outputs, data);
  return residuals.map((residual, at) => residual * Math.sqrt(shares[Math.floor(at / data.outputs)] / data.outputs));
}

/** 1 for each row whose largest output is not its class. */
export function misclassified(outputs: Float64Array, { rows, outputs: width, y }: Dataset): Float64Array {
  const isWrong = (from: number) => y[from + argMax(outputs.subarray(from, from + width))] !== 1;
  return Float64Array.from(indices(rows), (row) => Number(isWrong(row * width)));
}

export const errorRate = (outputs: Float64Array, data: Dataset): number =>
  dot(rowShares(data), misclassified(outputs, data));

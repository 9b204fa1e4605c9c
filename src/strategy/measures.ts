/** How well outputs match rows of a dataset, in the scaled units that training uses. */
import { argMax, largest, sum } from '../core/arrays.ts';
import { type Dataset, rowShares, subset } from '../data/dataset.ts';
import { softmax } from '../data/decode.ts';
import { meanOutputs } from '../engine/predict/predictor.ts';
import { addScaled, norm } from '../linalg/vector.ts';
import type { Member } from '../network/network.ts';
import type { HeldOut } from '../training/trainer.ts';
import type { Study } from './study.ts';

export const outputsOf = (member: Member, data: Dataset): Float64Array => meanOutputs([member], data.x, data.rows);

export const heldOutBy = (member: Member, data: Dataset, rows: Int32Array): HeldOut => ({
  rows,
  outputs: outputsOf(member, subset(data, rows)),
});

export const residualsOf = (outputs: Float64Array, { y, errorScales }: Dataset): Float64Array =>
  outputs.map((output, at) => (output - y[at]) * (errorScales?.[at] ?? 1));

export const worstError = (member: Member, data: Dataset): number =>
  largest(residualsOf(outputsOf(member, data), data).map(Math.abs));

/** Each row's share of the mean of a measure. */
function perRow(data: Dataset, measure: (from: number, to: number) => number): Float64Array {
  return rowShares(data).map((share, row) => share * measure(row * data.outputs, (row + 1) * data.outputs));
}

/** Each row's share of the mean of the errors' sizes to a power. */
export function rowErrors(outputs: Float64Array, data: Dataset, power: 1 | 2): Float64Array {
  const residuals = residualsOf(outputs, data);
  return perRow(data, (from, to) => {
    let total = 0;
    for (let at = from; at < to; at++) total += power === 1 ? Math.abs(residuals[at]) : residuals[at] ** 2;
    return total / data.outputs;
  });
}

export const errorRate = (outputs: Float64Array, data: Dataset): number =>
  sum(perRow(data, (from, to) => 1 - data.y[from + argMax(outputs.subarray(from, to))]));

/** Each row's squared error, of the probabilities for a classifier: a few confident mistakes would rule its log loss. */
export const rowLosses = ({ loss }: Study, outputs: Float64Array, data: Dataset): Float64Array =>
  rowErrors(loss === 'cross-entropy' ? softmax(outputs, data.outputs) : outputs, data, 2);

/** How much lower some rows' losses are than a rival's: as a share of the rival's, and in standard errors. */
export function gainOf(losses: Float64Array, rival: Float64Array): { share: number; errors: number } {
  const gains = addScaled(rival, -1, losses);
  return { share: sum(gains) / sum(rival), errors: sum(gains) / norm(gains) };
}

/** The first fold's rows come first among the held-out ones. */
export const onFirstFold = ({ folds, data }: Study, { outputs }: HeldOut): Float64Array =>
  outputs.slice(0, folds[0].held.length * data.outputs);

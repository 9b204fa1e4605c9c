import { totalWeight } from '../data/dataset.ts';
import type { BatchSetup, Pass } from './batch.ts';

/** A pass as plain arrays, ready for kernels. Step s takes the `batch` rows from s · `batch` on. */
export interface Steps {
  readonly rows: Int32Array;
  /** wₖ for each of `rows`. None is 0. */
  readonly weights: Float32Array;
  /** What the rule's formulas take as `rate` at each step. */
  readonly rates: Float32Array;
}

/** `taken` is how many steps the rule has made before this pass. */
export function stepsOf({ data, batch, rule }: BatchSetup, pass: Pass, taken: number): Steps {
  const meanWeight = totalWeight(data) / data.rows;
  const [rows, weights] = [new Int32Array(pass.rows.length), new Float32Array(pass.rows.length)];
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    rows[count] = pass.rows[i];
    weights[count] = ((pass.rowWeights?.[i] ?? 1) * (data.weights?.[pass.rows[i]] ?? 1)) / meanWeight;
    if (weights[count] !== 0) count++;
  }
  const rates = new Float32Array(Math.ceil(count / batch));
  for (let step = 0; step < rates.length; step++)
    rates[step] = rule.rateAt(pass.rate(step / rates.length), taken + step + 1);
  return { rows: rows.subarray(0, count), weights: weights.subarray(0, count), rates };
}

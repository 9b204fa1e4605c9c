/** A dataset's features, grouped by the column that they come from. */

import type { Dataset } from './dataset.ts';
import { type Encoding, featuresOf } from './encoding.ts';

/** Some neighbouring features: one number, or the ones and zeros of a category. */
export interface FeatureSpan {
  readonly first: number;
  readonly count: number;
  /** Whether it is 1 in the rows that lack a number. */
  readonly marksGaps?: boolean;
  readonly leastLength?: number;
}

/** With the position of the input that each comes from. */
export function featureSpans({ inputs }: Encoding): (FeatureSpan & { input: number })[] {
  let first = 0;
  return inputs.flatMap((column, input) => {
    const { length } = featuresOf(column);
    const from = first;
    first += length;
    if (column.kind === 'category') return length > 0 ? [{ input, first: from, count: length }] : [];
    return Array.from({ length }, (_, at) => ({
      input,
      first: from + at,
      count: 1,
      marksGaps: column.indicator && at === length - 1,
    }));
  });
}

/** A category becomes its index, which is -1 if it is unseen. */
export function pointsOf(
  { x, rows, inputs }: Pick<Dataset, 'x' | 'rows' | 'inputs'>,
  spans: readonly FeatureSpan[],
): Float64Array[] {
  return spans.map(({ first, count }) => {
    const values = new Float64Array(rows);
    for (let row = 0, at = first; row < rows; row++, at += inputs)
      values[row] = count === 1 ? x[at] : x.subarray(at, at + count).indexOf(1);
    return values;
  });
}

/** The features that can take any value in their range. */
export const numericFeatures = (spans: readonly FeatureSpan[]): number[] =>
  spans.flatMap(({ first, count, marksGaps }) => (count === 1 && !marksGaps ? first : []));

/** How fine a pattern the rows can show along each input. */

import type { Examples } from '../data/encode.ts';
import { type FeatureSpan, featureSpans } from '../data/spans.ts';
import { deviationsIn, type Factor } from '../data/split/structure.ts';
import { policy } from './policy.ts';
import { hasPattern } from './residuals.ts';
import type { Sample } from './study.ts';

/** Whether an input's levels are whole ranges of values, within which a target follows a curve. */
function areRanges({ inputs, targets, rows }: Examples, levels: Factor): boolean {
  if (levels.input === undefined || levels.of.includes(-1)) return false;
  const x = Float64Array.from(inputs[levels.input]);
  const follows = (y: Float64Array) => hasPattern({ rows, inputs: 1, outputs: 1, x, y }, y);
  return new Set(x).size > rows / 2 && targets.some((values) => follows(deviationsIn(values, levels)));
}

/** The spans of a table's features. No length is shorter than the rows can show. */
export function spansOf({ encoding, examples, splitter }: Sample): (FeatureSpan & { input: number })[] {
  const { factors, unchecked, readings } = splitter.layout;
  const setPoints = factors.find(({ kind, input }) => kind === 'levels' && input === undefined);
  const curve = encoding.inputs.length === 1 ? readings : undefined;
  return featureSpans(encoding).map((span) => {
    const own = [...factors, ...unchecked].find(({ input }) => input === span.input);
    const levels = own ?? setPoints ?? curve;
    // Evenly spaced levels lie about this many deviations apart.
    const spacing = levels && !span.marksGaps && span.count === 1 && Math.sqrt(12 / (levels.count ** 2 - 1));
    const isCoarse =
      levels && (readings || setPoints || (own && own.count < policy.layout.fewestPieces && !areRanges(examples, own)));
    return spacing && isCoarse ? { ...span, leastLength: policy.kernel.leastLength * spacing } : span;
  });
}

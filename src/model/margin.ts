/** What a model that met a tolerance has left of it, for `prune` and `export` to spend. */
import * as v from 'valibot';
import { type Encoding, features, outputWidth } from '../data/encoding.ts';
import { packedWeightsSchema, unpackWeights } from './weights.ts';

export const marginSchema = v.strictObject({
  /** The number of anchors: points spread over the region that the rows cover. */
  size: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(10_000)),
  /** Their features, anchor by anchor, in rising order of the first. */
  anchors: packedWeightsSchema,
  /** For each anchor and target, how far from the best model a prediction near it may be, in the tolerance's units. */
  rooms: packedWeightsSchema,
});
export type Margin = v.InferOutput<typeof marginSchema>;

/** Throws unless the margin belongs to a model with these columns. */
export const unpackMargin = ({ size, anchors, rooms }: Margin, encoding: Encoding) => ({
  anchors: unpackWeights(anchors, size * features(encoding).length),
  rooms: unpackWeights(rooms, size * outputWidth(encoding)),
});

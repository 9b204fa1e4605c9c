/** Checks layers that come from outside: from a user or from a model file. */
import * as v from 'valibot';
import { activationNames } from './activations.ts';
import { profileNames } from './profiles.ts';

const index = v.pipe(v.number(), v.integer(), v.minValue(0));
const count = v.pipe(index, v.minValue(1));
const activation = v.picklist(activationNames);
export const layerSchema = v.variant('kind', [
  v.strictObject({ kind: v.literal('dense'), units: count, activation }),
  v.strictObject({
    kind: v.literal('convolution'),
    maps: count,
    size: count,
    padding: index,
    activation,
    connections: v.optional(v.array(v.array(index))),
  }),
  v.strictObject({ kind: v.literal('average-pool'), size: count, activation }),
  v.strictObject({ kind: v.literal('max-pool'), size: count }),
  v.strictObject({ kind: v.literal('dropout'), rate: v.pipe(v.number(), v.minValue(0), v.ltValue(1)) }),
]);
/** Far above any degree that could be fitted. */
const MOST_FACTORS = 32;
const basisSchema = v.variant('kind', [
  v.strictObject({ kind: v.literal('kernel'), units: count, profile: v.picklist(profileNames) }),
  v.strictObject({
    kind: v.literal('polynomial'),
    terms: v.pipe(v.array(v.pipe(v.array(index), v.nonEmpty(), v.maxLength(MOST_FACTORS))), v.nonEmpty()),
  }),
]);
export const networkSchema = v.strictObject({
  input: v.strictObject({ height: count, width: count, channels: index }),
  basis: v.optional(basisSchema),
  layers: v.pipe(v.array(layerSchema), v.nonEmpty()),
});

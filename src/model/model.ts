import * as v from 'valibot';
import type { Encoding } from '../data/encoding.ts';
import { errorsSchema } from '../data/measures.ts';
import type { Member } from '../network/network.ts';
import type { Margin } from './margin.ts';
import type { Uncertainty } from './uncertainty.ts';

/** How a model came to be. It holds no time or path, so that one run always gives the same bytes. */
export const provenanceSchema = v.strictObject({
  options: v.record(v.string(), v.unknown()),
  /** The runtime, processor and kernel features, on which the last digits depend. */
  kernels: v.string(),
  rows: v.number(),
  stop: v.strictObject({ code: v.string(), message: v.string() }),
  /** As a share of the target if `options.relative` is set. */
  trainingErrors: errorsSchema,
  heldOutErrors: v.optional(errorsSchema),
});
export type Provenance = v.InferOutput<typeof provenanceSchema>;

/** Everything that a model is. */
export interface ModelData {
  readonly encoding: Encoding;
  readonly members: readonly Member[];
  readonly provenance: Provenance;
  readonly uncertainty?: Uncertainty;
  readonly margin?: Margin;
  /** The best model, where `members` are a smaller one that stands in for it within a tolerance. */
  readonly teacher?: readonly Member[];
}

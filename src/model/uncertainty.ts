import * as v from 'valibot';
import { indices, nonZero } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import type { Encoding } from '../data/encoding.ts';
import { featureSpans } from '../data/spans.ts';
import type { Matrix } from '../linalg/matrix.ts';
import { type Member, placeLayers, sizeOf } from '../network/network.ts';
import { profileNames } from '../network/profiles.ts';
import { packedWeightsSchema, unpackWeights } from './weights.ts';

/** The most weights whose covariance a model carries. It then takes 47 kB of the file. */
export const LARGEST_BASIS = 128;

/** The coverages at which the errors' quantiles are stored. */
export const LEVELS = [0.25, 0.5, 0.68, 0.8, 0.9, 0.95, 0.98, 0.99] as const;

const finite = v.pipe(v.number(), v.finite());
const size = v.pipe(finite, v.minValue(0));

const calibrationSchema = v.strictObject({
  /** The typical error at a few values of the network's output, in rising order. Both are in scaled units. */
  noise: v.pipe(v.array(v.strictObject({ output: finite, size })), v.nonEmpty()),
  /** For each of `LEVELS`, the error that is not exceeded, as a multiple of the row's expected error. */
  quantiles: v.pipe(v.array(size), v.length(LEVELS.length)),
});
export type Calibration = v.InferOutput<typeof calibrationSchema>;

/** Errors that follow the covariance of a network's weights. */
const linearSchema = v.strictObject({
  /** Whose covariance is held: all live weights, or the first member's last layer. */
  basis: v.picklist(['all-weights', 'last-layer']),
  /** A triangular R, row by row, with RᵀR that covariance over the noise variance. */
  root: packedWeightsSchema,
  /** Whether errors grow in proportion to the target. */
  relative: v.boolean(),
  /** The errors that the intervals were calibrated on, and their number. */
  errors: v.picklist(['held-out', 'leave-one-out']),
  rows: size,
  targets: v.array(calibrationSchema),
});
export type LinearUncertainty = v.InferOutput<typeof linearSchema>;

/** A Cholesky factor of so many takes a fraction of a second. */
const MOST_CENTRES = 2000;

/** Errors that follow the distance from the rows. */
const kernelSchema = v.strictObject({
  basis: v.literal('kernel'),
  /** The number of held-out errors that the intervals were calibrated on. */
  rows: size,
  /** The distance is the variance of a Gaussian process, to this power. */
  power: size,
  /** How many of the rows it knows, and their values, column by column. */
  size: v.pipe(size, v.integer(), v.minValue(1), v.maxValue(MOST_CENTRES)),
  centres: packedWeightsSchema,
  shapes: v.array(
    v.strictObject({
      profile: v.picklist(profileNames),
      steepness: v.array(finite),
      shares: v.array(finite),
      noise: packedWeightsSchema,
    }),
  ),
  /** The square of a row's error is `flat` + `gain` · distance, times the square of the band at its output. */
  targets: v.array(
    v.strictObject({
      shape: size,
      flat: size,
      gain: size,
      usual: size,
      bands: calibrationSchema.entries.noise,
      quantiles: calibrationSchema.entries.quantiles,
    }),
  ),
});
export type KernelUncertainty = v.InferOutput<typeof kernelSchema>;

/** What a regression model needs to give prediction intervals. */
export const uncertaintySchema = v.variant('basis', [linearSchema, kernelSchema]);
export type Uncertainty = v.InferOutput<typeof uncertaintySchema>;

export const lastLayer = ({ network }: Member) =>
  placeLayers(network).findLast(({ layer }) => layer.kind !== 'dropout') ?? placeLayers(network)[0];

/** What the covariance is over: the live weights, or evenly spaced inputs of the last layer and then its bias. */
export function basisOf(member: Member, basis: LinearUncertainty['basis']): { kept: Int32Array; size: number } {
  if (basis === 'all-weights') {
    const kept = nonZero(member.weights);
    return { kept, size: kept.length };
  }
  const inputs = sizeOf(lastLayer(member).input);
  const count = Math.min(inputs, LARGEST_BASIS - 1);
  return { kept: indices(count).map((i) => Math.floor((i * inputs) / count)), size: count + 1 };
}

const damaged = (cause: unknown) =>
  new InputError('its intervals are damaged, or belong to another network', { cause });

/** Throws unless the uncertainty belongs to a model of this shape. */
export function unpackRoot(
  { basis, root, targets }: LinearUncertainty,
  { output }: Encoding,
  [first]: readonly Member[],
): Matrix {
  const { size } = basisOf(first, basis);
  try {
    if (output.task === 'classify' || output.targets.length !== targets.length || size > LARGEST_BASIS)
      throw new Error('wrong shape');
    return { rows: size, columns: size, data: unpackWeights(root, size ** 2) };
  } catch (cause) {
    throw damaged(cause);
  }
}

/** Throws unless the uncertainty belongs to a model with these columns. */
export function unpackSupports({ size, centres, shapes, targets }: KernelUncertainty, encoding: Encoding) {
  const { length } = featureSpans(encoding);
  try {
    const fits = shapes.every(({ steepness, shares }) => steepness.length === length && shares.length === length);
    const isWhole = encoding.output.task === 'regress' && encoding.output.targets.length === targets.length;
    if (!fits || !isWhole || length === 0 || !targets.every(({ shape }) => shapes[shape]))
      throw new Error('wrong shape');
    const values = unpackWeights(centres, size * length);
    const points = Array.from({ length }, (_, at) => values.subarray(at * size, (at + 1) * size));
    return shapes.map(({ noise, ...shape }) => ({ shape, centres: points, noise: unpackWeights(noise, size) }));
  } catch (cause) {
    throw damaged(cause);
  }
}

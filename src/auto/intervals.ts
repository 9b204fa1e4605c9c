/** The intervals of a default fit: the kernel's distances, scaled to cover the held-out errors. */

import { columnOf, indices, joined, pick, sum } from '../core/arrays.ts';
import type { KernelUncertainty } from '../model/uncertainty.ts';
import { packWeights } from '../model/weights.ts';
import type { HeldOut } from '../training/trainer.ts';
import { conformalQuantiles, inBands, short } from '../uncertainty/calibrate.ts';
import type { Expectation } from './expectation.ts';
import type { Geometry } from './geometry.ts';
import { policy } from './policy.ts';
import type { Study } from './study.ts';

/** The quantiles of Student's t with five degrees of freedom at `LEVELS`, at a variance of 1. Errors have such tails. */
const USUAL_QUANTILES = [0.261, 0.563, 0.855, 1.143, 1.561, 1.991, 2.606, 3.123];

/** The error at a few outputs, over its typical size. */
function noiseProfile(outputs: Float64Array, scores: Float64Array) {
  const order = Array.from(indices(outputs.length)).sort((a, b) => outputs[a] - outputs[b]);
  const meanSize = (entries: readonly number[]) => sum(pick(scores, entries)) / entries.length;
  return inBands(order).map((band) => ({
    band,
    output: outputs[band[band.length >> 1]],
    size: meanSize(band) / meanSize(order) || 1,
  }));
}

/** A kernel's variance takes its settings as known. Where few rows have tuned many, intervals widen by this factor. */
function tuningInflation({ support: { centres, noise } }: Geometry): number {
  const settingsPerRow = (2 * centres.length + 1) / noise.length;
  return Math.min(policy.account.mostForTuning, 1 + (policy.account.tuningWidening * settingsPerRow) ** 2);
}

function packed(
  geometries: readonly Geometry[],
  targets: KernelUncertainty['targets'],
  rows: number,
): KernelUncertainty {
  const single = (values: Float64Array) => packWeights(values.map(Math.fround));
  const { centres } = geometries[0].support;
  return {
    basis: 'kernel',
    rows,
    power: policy.account.tempering,
    size: centres[0].length,
    centres: single(joined(centres)),
    shapes: geometries.map(({ support: { shape, noise } }) => ({
      ...shape,
      steepness: [...shape.steepness],
      shares: [...shape.shares],
      noise: single(noise),
    })),
    targets,
  };
}

/** `pieces` is the number of independent trials among the held-out errors. */
export function calibratedUncertainty(
  geometries: readonly Geometry[],
  expectations: readonly Expectation[],
  held: HeldOut,
  pieces: number,
): KernelUncertainty {
  const width = expectations.length;
  const targets = expectations.map(({ flat, gain, scores }, j) => {
    const shape = j < geometries.length ? j : 0;
    const bands = noiseProfile(columnOf(held.outputs, width, j), scores);
    const even = scores.slice();
    for (const { band, size } of bands) for (const entry of band) even[entry] /= size;
    const measured = conformalQuantiles(Array.from(even, (size) => ({ size, weight: 1 })));
    const trust = scores.length / (scores.length + policy.account.priorRows);
    // The size itself is an estimate, whose error widens every interval.
    const widening = 1 + policy.account.smallSampleWidening / Math.max(1, pieces);
    const quantiles = measured.map((own, at) => short(widening * (trust * own + (1 - trust) * USUAL_QUANTILES[at])));
    return {
      shape,
      flat: short(flat),
      gain: short(gain * tuningInflation(geometries[shape]) ** 2),
      usual: short(geometries[shape].usual),
      bands: bands.map(({ output, size }) => ({ output: short(output), size: short(size) })),
      quantiles,
    };
  });
  return packed(geometries, targets, held.rows.length);
}

/** With no held-out rows, the kernel's own word is all there is. */
export function priorUncertainty({ data }: Study, geometries: readonly Geometry[]): KernelUncertainty {
  const targets = Array.from(indices(data.outputs), (j) => {
    const shape = j < geometries.length ? j : 0;
    const { noise, variance, usual } = geometries[shape];
    const quantiles = USUAL_QUANTILES.map((own) => short(own * (1 + policy.account.smallSampleWidening / data.rows)));
    return {
      shape,
      flat: short(noise),
      gain: short(variance),
      usual: short(usual),
      bands: [{ output: 0, size: 1 }],
      quantiles,
    };
  });
  return packed(geometries, targets, 0);
}

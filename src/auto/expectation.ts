/**
 * From held-out errors to those to expect. A fold lacks rows that the model has, and a held-out level leaves twice
 * the gap that lies between two. The part of the error that is not noise shrinks with that distance.
 */

import { indices, sum } from '../core/arrays.ts';
import type { Factor } from '../data/split/structure.ts';
import { dot, product } from '../linalg/vector.ts';
import type { Held } from './depths.ts';
import type { Geometry } from './geometry.ts';
import { policy } from './policy.ts';
import type { Study } from './study.ts';

/** One target's errors to expect, as mean squares in scaled units. */
export interface Expectation {
  /** At new settings, and at known ones. */
  readonly fresh: number;
  readonly known: number;
  /** For each of the splitter's factors, what its held-out errors came to. */
  readonly measured: readonly number[];
  /** A row's expected square is `flat` + `gain` times its distance. */
  readonly flat: number;
  readonly gain: number;
  /** The share of the error at known settings that the kernel takes for noise. */
  readonly noiseShare: number;
  /** The held-out errors over those that their distances foretold. */
  readonly scores: Float64Array;
}

export function expectationOf(
  study: Study,
  held: Held,
  errors: Float64Array,
  weights: Float64Array,
  training: number,
  geometry?: Geometry,
  disagreement = 1,
): Expectation {
  const { factors } = study.splitter;
  const known = factors.length - 1;
  const meanBy = (values: Float64Array, factor: number) => {
    const own = weights.map((weight, entry) => (held.factors[entry] === factor ? weight : 0));
    return dot(own, values) / sum(own) || 0;
  };
  const distances = geometry?.held ?? errors.map(() => 1);
  const squares = product(errors, errors);
  const measured = factors.map((_, factor) => meanBy(squares, factor));
  const reach = factors.map((_, factor) => meanBy(distances, factor));
  const latent = geometry
    ? geometry.variance *
      meanBy(
        distances.map((own) => own ** (1 / policy.account.tempering)),
        known,
      )
    : 0;
  const noiseShare = geometry ? geometry.noise / (geometry.noise + latent) : 1;
  const least = Math.min(...measured.filter((own) => own > 0));
  // What the model misses of its own rows, it will miss of new ones.
  const noise = Math.max(training, Math.min(noiseShare * (measured[known] || least), least) || 0);
  const excess = measured.map((own, factor) => (reach[factor] > 0 ? Math.max(0, own - noise) : 0));
  const shrunk = excess.map(
    (own, factor) => own * Math.min(policy.account.mostForDistance, (geometry?.use[factor] ?? 1) / reach[factor]) || 0,
  );
  const wholes = known > 0 ? indices(known) : [known];
  const over = (values: readonly number[], kinds: (kind: Factor['kind']) => boolean) =>
    sum(Array.from(wholes, (factor) => (kinds(factors[factor].kind) ? values[factor] : 0)));
  // No input tells a new group from an old one, so what it adds is the same everywhere.
  const flat = noise + over(shrunk, (kind) => kind === 'groups');
  const [growing, distance] = [shrunk, geometry?.use ?? reach].map((values) =>
    over(values, (kind) => kind !== 'groups'),
  );
  const guess = geometry ? geometry.variance * geometry.unchecked : 0;
  const gain =
    (growing + guess) / Math.max(distance, geometry?.open ?? 0) || shrunk[known] / (geometry?.alone ?? 1) || 0;
  const scores = errors.map((error, entry) => {
    const factor = held.factors[entry];
    const own = factors[factor].kind === 'groups' ? 1 : distances[entry] / reach[factor];
    return Math.abs(error) / Math.sqrt(Math.min(noise, measured[factor]) + excess[factor] * own) || 0;
  });
  return {
    fresh: flat + growing * Math.min(policy.account.mostForDisagreement, Math.max(1, disagreement)) + guess,
    known: noise + shrunk[known],
    measured,
    flat,
    gain,
    noiseShare,
    scores,
  };
}

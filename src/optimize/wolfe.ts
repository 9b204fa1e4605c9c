import { addScaled, dot } from '../linalg/vector.ts';
import type { Point } from './driver.ts';
import type { Objective } from './objective.ts';

const SUFFICIENT_DECREASE = 1e-4;
const FLATTENING = 0.9;
const MOST_TRIALS = 40;

/**
 * A point along `direction` that meets the weak Wolfe conditions, by doubling and bracketing (Lewis and Overton).
 * The strong conditions may have no solution across a kink, and NRAE at a large λ is all but kinked.
 * Failing that, it gives the furthest point that was low enough, if any.
 */
export function weakWolfe(objective: Objective, from: Point, direction: Float64Array): Point | undefined {
  const slope = dot(objective.gradient(from.weights), direction);
  if (!(slope < 0)) return undefined;
  let [low, high, length] = [0, Infinity, 1];
  let found: Point | undefined;
  for (let trial = 0; trial < MOST_TRIALS; trial++) {
    const weights = addScaled(from.weights, length, direction);
    const value = objective.value(weights);
    if (value < from.value && value <= from.value + SUFFICIENT_DECREASE * length * slope) {
      found = { weights, value };
      if (dot(objective.gradient(weights), direction) >= FLATTENING * slope) break;
      low = length;
    } else high = length;

    if (high === Infinity) length *= 2;
    else if (low > 0) length = (low + high) / 2;
    else {
      // Nothing is bracketed yet, so go to the bottom of the parabola through what is known.
      const share = (-0.5 * slope * length) / (value - from.value - slope * length);
      length *= share > 0.1 ? Math.min(share, 0.5) : 0.1;
      if (-slope * length < Number.EPSILON * Math.abs(from.value)) break;
    }
  }
  return found;
}

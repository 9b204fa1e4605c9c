import { pick } from '../core/arrays.ts';
import { shifted } from '../linalg/curvature.ts';
import type { CurvedObjective } from './objective.ts';

/** The objective plus ½ Σ decayᵢ wᵢ². */
export function decayed(objective: CurvedObjective, decay: Float64Array): CurvedObjective {
  return {
    value(weights) {
      let penalty = 0;
      for (let i = 0; i < weights.length; i++) penalty += decay[i] * weights[i] ** 2;
      return objective.value(weights) + penalty / 2;
    },
    gradient: (weights) => objective.gradient(weights).map((slope, i) => slope + decay[i] * weights[i]),
    curvature: (weights, free) => shifted(objective.curvature(weights, free), free ? pick(decay, free) : decay),
    bend: (weights, step, free) => objective.bend(weights, step, free),
  };
}

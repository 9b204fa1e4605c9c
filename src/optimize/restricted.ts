import { pick } from '../core/arrays.ts';
import type { CurvedObjective } from './objective.ts';

export interface Restricted extends CurvedObjective {
  /** The whole vector that a short one stands for. */
  expand(free: Float64Array): Float64Array;
}

/** The objective as a function of the weights at `free` alone. The other weights of `size` are zero. */
export function restricted(objective: CurvedObjective, free: Int32Array, size: number): Restricted {
  function expand(values: Float64Array): Float64Array {
    const whole = new Float64Array(size);
    for (let i = 0; i < free.length; i++) whole[free[i]] = values[i];
    return whole;
  }
  const among = (own?: Int32Array) => own?.map((at) => free[at]) ?? free;
  return {
    expand,
    value: (weights) => objective.value(expand(weights)),
    gradient: (weights) => pick(objective.gradient(expand(weights)), free),
    curvature: (weights, own) => objective.curvature(expand(weights), among(own)),
    bend: (weights, step, own) => objective.bend(expand(weights), expand(step), among(own)),
  };
}

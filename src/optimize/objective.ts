import type { Curvature } from '../linalg/curvature.ts';

/** A function of a vector. Optimisers know nothing else of networks or data. Results must not be changed. */
export interface Objective {
  value(weights: Float64Array): number;
  gradient(weights: Float64Array): Float64Array;
}

export interface CurvedObjective extends Objective {
  /** The Gauss-Newton approximation JᵀWJ of the Hessian. With `free`, only at those rising positions. */
  curvature(weights: Float64Array, free?: Int32Array): Curvature;
  /** JᵀW times the second derivative of the outputs along `step`: how far they depart from a straight line. */
  bend(weights: Float64Array, step: Float64Array, free?: Int32Array): Float64Array;
}

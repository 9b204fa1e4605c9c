import { addScaled, dot, norm, scaled } from '../linalg/vector.ts';
import type { Optimizer } from './driver.ts';
import type { Objective } from './objective.ts';
import { weakWolfe } from './wolfe.ts';

/** A step, the change of gradient across it, and their product, which is positive. */
export interface Secant {
  readonly step: Float64Array;
  readonly change: Float64Array;
  readonly product: number;
  /** How many times as curved the estimate took the objective to be along the step. */
  readonly excess: number;
}

/** A way to estimate the inverse Hessian. An estimate is plain data. */
export interface Estimator<Estimate> {
  learn(secant: Secant, earlier?: Estimate): Estimate;
  times(estimate: Estimate, gradient: Float64Array): Float64Array;
}

/** The multiple of the identity that best fits a secant (Nocedal and Wright, eq. 6.20). */
export const secantScale = ({ change, product }: Pick<Secant, 'change' | 'product'>): number =>
  product / dot(change, change);

/** Searches along the estimate's direction. Where that fails, it forgets the estimate and follows the gradient. */
export function quasiNewton<Estimate>({ learn, times }: Estimator<Estimate>): Optimizer<Objective> {
  const memory: { estimate?: Estimate } = {};
  return {
    memory,
    step(objective, from) {
      const gradient = objective.gradient(from.weights);
      const direction = memory.estimate && scaled(times(memory.estimate, gradient), -1);
      let next = direction && weakWolfe(objective, from, direction);
      if (!next) memory.estimate = undefined;
      next ??= weakWolfe(objective, from, scaled(gradient, -1 / norm(gradient)));
      if (!next) return undefined;

      const step = addScaled(next.weights, -1, from.weights);
      const change = addScaled(objective.gradient(next.weights), -1, gradient);
      const product = dot(step, change);
      const excess = direction && memory.estimate ? dot(step, gradient) ** 2 / -dot(direction, gradient) / product : 1;
      if (product > Number.EPSILON * norm(step) * norm(change))
        memory.estimate = learn({ step, change, product, excess }, memory.estimate);
      return next;
    },
  };
}

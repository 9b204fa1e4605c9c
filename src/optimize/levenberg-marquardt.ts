import { largest } from '../core/arrays.ts';
import { addScaled, dot, scaled } from '../linalg/vector.ts';
import type { Optimizer } from './driver.ts';
import type { StepKind } from './kind.ts';
import type { CurvedObjective } from './objective.ts';

/** Rounding in the curvature is about this share of its diagonal, so less damping would factor noise. */
const ROUNDING = 1e-15;
/** The acceleration is trusted while it is at most this share of the step. */
const LARGEST_ACCELERATION = 1.5;
const MOST_REJECTIONS = 14;

export interface LevenbergMarquardtOptions {
  /** Bend each step along the valley (Transtrum and Sethna's geodesic acceleration). */
  readonly geodesic?: boolean;
  /** The first damping, as a share of the largest curvature. */
  readonly damping?: number;
  /** How strongly each weight is damped. All alike if absent. */
  readonly stiffness?: (weights: Float64Array) => Float64Array;
  /** Improves a trial point before it is judged, as variable projection does by solving for the linear weights. */
  readonly refine?: (weights: Float64Array) => Float64Array;
}

/** Gauss-Newton steps, damped by how well the last step was predicted (Nielsen's rule). */
export function levenbergMarquardt(options: LevenbergMarquardtOptions = {}): Optimizer<CurvedObjective> {
  const { geodesic = true, damping: firstDamping = 1e-3, refine } = options;
  const memory = { damping: 0 };
  return {
    memory,
    step(objective, { weights, value }) {
      const gradient = objective.gradient(weights);
      const curvature = objective.curvature(weights);
      const stiffness = options.stiffness?.(weights) ?? new Float64Array(weights.length).fill(1);
      const squaredLength = (step: Float64Array) => step.reduce((total, own, i) => total + stiffness[i] * own * own, 0);
      let damping = memory.damping || firstDamping * largest(curvature.diagonal);

      let first: { bend: Float64Array; squaredLength: number } | undefined;
      for (let tries = 0, growth = 2; tries < MOST_REJECTIONS; tries++, damping *= growth, growth *= 2) {
        const factor = curvature.factor(
          curvature.diagonal.map((entry, i) => damping * stiffness[i] + ROUNDING * entry),
        );
        if (!factor) continue;
        const velocity = scaled(factor.solve(gradient), -1);
        const predicted = 0.5 * (damping * squaredLength(velocity) - dot(gradient, velocity));
        if (predicted <= Number.EPSILON * Math.abs(value)) break;

        let next = addScaled(weights, 1, velocity);
        if (geodesic) {
          // A shorter step in much the same direction bends as the square of its length, which saves two passes.
          first ??= { bend: objective.bend(weights, velocity), squaredLength: squaredLength(velocity) };
          const acceleration = scaled(factor.solve(first.bend), squaredLength(velocity) / first.squaredLength);
          if (squaredLength(acceleration) <= LARGEST_ACCELERATION ** 2 * squaredLength(velocity))
            next = addScaled(next, -0.5, acceleration);
        }
        next = refine?.(next) ?? next;
        const nextValue = objective.value(next);
        if (!(nextValue < value)) continue;
        memory.damping = damping * Math.max(1 / 5, 1 - (2 * ((value - nextValue) / predicted) - 1) ** 3);
        return { weights: next, value: nextValue };
      }
      // The next objective may have a way down, which this much damping would hide.
      memory.damping = 0;
      return undefined;
    },
  };
}

export const levenbergMarquardtKind: StepKind = { create: () => levenbergMarquardt() };

import { addScaled } from '../linalg/vector.ts';
import type { Optimizer } from './driver.ts';
import type { StepKind } from './kind.ts';
import type { CurvedObjective } from './objective.ts';

/** Shen's approximate Newton step of fixed length, w - rate · (H + damping)⁻¹g, with H from his eq. 8. */
export function fixedNewton(rate: number, damping: number): Optimizer<CurvedObjective> {
  return {
    step(objective, from) {
      const curvature = objective.curvature(from.weights);
      // A large λ makes entries so large that their rounding outweighs the damping.
      const factor = curvature.factor(curvature.diagonal.map((entry) => damping + 1e-12 * entry));
      if (!factor) return undefined;
      const weights = addScaled(from.weights, -rate, factor.solve(objective.gradient(from.weights)));
      return { weights, value: objective.value(weights) };
    },
  };
}

export const fixedNewtonKind: StepKind = {
  reads: ['rate', 'damping'],
  create: ({ rate = 0.01, damping = 1e-6 }) => fixedNewton(rate, damping),
};

import { type Matrix, timesVector, zeros } from '../linalg/matrix.ts';
import { dot } from '../linalg/vector.ts';
import type { Optimizer } from './driver.ts';
import type { StepKind } from './kind.ts';
import type { Objective } from './objective.ts';
import { quasiNewton, type Secant, secantScale } from './quasi-newton.ts';

function firstInverse(secant: Secant): Matrix {
  const size = secant.step.length;
  const inverse = zeros(size, size);
  for (let i = 0; i < size; i++) inverse.data[i * size + i] = secantScale(secant);
  return inverse;
}

/** BFGS with the whole inverse Hessian (Nocedal and Wright, eq. 6.17). */
export function bfgs(): Optimizer<Objective> {
  return quasiNewton<Matrix>({
    learn(secant, inverse = firstInverse(secant)) {
      const { rows: size, data } = inverse;
      const { step, change, product } = secant;
      const foreseen = timesVector(inverse, change);
      const stretch = 1 + dot(change, foreseen) / product;
      for (let i = 0; i < size; i++) {
        const [alongStep, alongForeseen] = [(stretch * step[i] - foreseen[i]) / product, step[i] / product];
        for (let j = 0; j < size; j++) data[i * size + j] += alongStep * step[j] - alongForeseen * foreseen[j];
      }
      return inverse;
    },
    times: timesVector,
  });
}

export const bfgsKind: StepKind = { create: () => bfgs() };

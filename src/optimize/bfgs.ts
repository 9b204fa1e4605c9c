import { type Matrix, timesVector, zeros } from '../linalg/matrix.ts';
import { dot, scaled } from '../linalg/vector.ts';
import type { Optimizer } from './driver.ts';
import type { StepKind } from './kind.ts';
import type { Objective } from './objective.ts';
import { quasiNewton, type Secant, secantScale } from './quasi-newton.ts';

type Pair = Omit<Secant, 'excess'>;

function firstInverse(secant: Pair): Matrix {
  const size = secant.step.length;
  const inverse = zeros(size, size);
  for (let i = 0; i < size; i++) inverse.data[i * size + i] = secantScale(secant);
  return inverse;
}

/** Nocedal and Wright's eq. 6.17, in place. The inverse Hessian is first multiplied by `growth`. */
export function bfgsUpdate(secant: Pair, inverse = firstInverse(secant), growth = 1): Matrix {
  const { rows: size, data } = inverse;
  const { step, change, product } = secant;
  const predicted = scaled(timesVector(inverse, change), growth);
  const stretch = 1 + dot(change, predicted) / product;
  for (let i = 0; i < size; i++) {
    const [alongStep, alongPredicted] = [(stretch * step[i] - predicted[i]) / product, step[i] / product];
    for (let j = 0, at = i * size; j < size; j++, at++)
      data[at] = growth * data[at] + (alongStep * step[j] - alongPredicted * predicted[j]);
  }
  return inverse;
}

/**
 * BFGS with the whole inverse Hessian. It is slow to unlearn too high a curvature, and
 * NRAE's falls with λ. A `selfScaled` one first scales its whole estimate to the last step's (after Al-Baali 1998).
 */
export function bfgs({ selfScaled = false } = {}): Optimizer<Objective> {
  return quasiNewton<Matrix>({
    learn: (secant, inverse) => bfgsUpdate(secant, inverse, selfScaled && secant.excess > 1 ? secant.excess : 1),
    times: timesVector,
  });
}

export const bfgsKind: StepKind = { create: () => bfgs(), holdsMatrix: true };
export const selfScaledBfgsKind: StepKind = { ...bfgsKind, create: () => bfgs({ selfScaled: true }) };

import { dot } from '../linalg/vector.ts';
import type { Optimizer } from './driver.ts';
import type { StepKind } from './kind.ts';
import type { Objective } from './objective.ts';
import { quasiNewton, type Secant, secantScale } from './quasi-newton.ts';

function addInPlace(to: Float64Array, factor: number, values: Float64Array): void {
  for (let i = 0; i < to.length; i++) to[i] += factor * values[i];
}

/** The two-loop recursion (Nocedal and Wright, algorithm 7.4). */
function times(newestFirst: readonly Secant[], gradient: Float64Array): Float64Array {
  const result = gradient.slice();
  const removed = newestFirst.map(({ step, change, product }) => {
    const amount = dot(step, result) / product;
    addInPlace(result, -amount, change);
    return amount;
  });
  const scale = secantScale(newestFirst[0]);
  for (let i = 0; i < result.length; i++) result[i] *= scale;
  for (let age = newestFirst.length - 1; age >= 0; age--) {
    const { step, change, product } = newestFirst[age];
    addInPlace(result, removed[age] - dot(change, result) / product, step);
  }
  return result;
}

/** BFGS from the last `memory` steps alone. */
export const lbfgs = (memory = 20): Optimizer<Objective> =>
  quasiNewton<readonly Secant[]>({ learn: (secant, earlier = []) => [secant, ...earlier].slice(0, memory), times });

export const lbfgsKind: StepKind = { create: () => lbfgs() };

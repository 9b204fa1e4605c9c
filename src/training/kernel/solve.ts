/** The output weights of a layer of kernel units. */

import { joined, pick, quantile, sum } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import { KernelMatrix, type KernelShape, type Points } from '../../engine/kernel/matrix.ts';
import { UnitSums } from '../../engine/kernel/sums.ts';
import { withJitter } from '../../linalg/jitter.ts';
import { noiseOf, shapeOf } from './evidence.ts';
import type { KernelProblem, Tuning } from './problem.ts';

/** Below this share of noise, the normal equations would lose more than the other rows can add. */
const NOISY = 1e-5;
const CHUNK_ROWS = 512;

export function solvingWork(rows: number, centres: number, inputs: number): number {
  const own = Math.min(rows, centres);
  return own ** 2 * (10 * inputs + own / 6) + (rows > centres ? rows * centres * (20 * inputs + centres / 2) : 0) + 1e6;
}

export const factorOf = (shape: KernelShape, points: Points, noise: Float64Array): KernelMatrix | undefined =>
  withJitter((jitter) => {
    const matrix = new KernelMatrix(
      shape,
      points,
      noise.map((own) => own + jitter),
    );
    return Number.isFinite(matrix.logDeterminant) ? matrix : undefined;
  });

/** Regression on the units at a subset of the rows (Wahba's subset of regressors), in time and memory linear in the rows. */
async function regress(
  shape: KernelShape,
  [points, centres]: Points[],
  noise: Float64Array,
  targets: Float64Array[],
  monitor: Monitor,
) {
  const sums = new UnitSums(shape, centres, targets.length);
  for (let first = 0; first < noise.length && !monitor.interruption; first += CHUNK_ROWS) {
    const chunk = (values: Float64Array) => values.subarray(first, first + CHUNK_ROWS);
    sums.add(points.map(chunk), targets.map(chunk), chunk(noise));
    await monitor.yieldIfDue();
  }
  return withJitter((jitter) => sums.solve(1e-13 + jitter));
}

/** For each target, a weight for each of the `centres` and then a bias. Nothing if rounding forbids it. */
export async function solveKernel(
  problem: KernelProblem,
  tuning: Tuning,
  centres: Int32Array,
  monitor: Monitor,
): Promise<Float64Array[] | undefined> {
  const [shape, noise, points] = [
    shapeOf(problem, tuning),
    noiseOf(problem, tuning),
    problem.inputs.map(({ values }) => values),
  ];
  const means = problem.targets.map(({ values }) => sum(values) / values.length);
  const targets = problem.targets.map(({ values }, j) => values.map((value) => value - means[j]));
  const own = points.map((values) => pick(values, centres));
  function interpolate() {
    const matrix = factorOf(shape, own, pick(noise, centres));
    return matrix && targets.map((values) => matrix.solve(pick(values, centres)));
  }
  const regresses = centres.length < noise.length && quantile(noise, 0.5) > NOISY;
  const weights = regresses ? await regress(shape, [points, own], noise, targets, monitor) : interpolate();
  return weights?.map((units, j) => joined([units, [means[j]]]));
}

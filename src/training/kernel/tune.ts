/** Tunes a layer of kernel units by the evidence, with damped Newton steps. */

import { policy } from '../../auto/policy.ts';
import { indices, largest, sum } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import { Cholesky } from '../../linalg/cholesky.ts';
import { type Matrix, zeros } from '../../linalg/matrix.ts';
import { addScaled, dot, product } from '../../linalg/vector.ts';
import { minimise, type Point } from '../../optimize/driver.ts';
import { afterSteps, type StopRule } from '../../optimize/stop-rules.ts';
import type { Task } from '../../runtime/task.ts';
import { Posterior, type Slopes } from './evidence.ts';
import { type KernelProblem, type Prior, placesIn, priorsOf, withinBounds } from './problem.ts';

export interface Tuned {
  readonly settings: Float64Array;
  /** The negative log of the evidence times the priors. Infinite if no fit could be made. */
  readonly value: number;
  /** The settings that were tuned, and the curvature of `value` in them. */
  readonly free: Int32Array;
  readonly curvature: Matrix;
  /** For each target, how far it lies from a fit to the other rows, after its transform. */
  readonly leftOut: readonly Float64Array[];
  /** The fit's degrees of freedom, over its rows. */
  readonly freedom: number;
  readonly work: number;
}

const MOST_REJECTIONS = 6;
/** No step moves a setting by more than this many deviations of its prior. */
const LONGEST_STEP = 1.5;

/** One step, in multiply-adds. */
export const tuningWork = (rows: number, inputs: number): number => rows ** 2 * (40 * inputs + 60 + rows / 2) + 1e6;

/** The negative log of the evidence times the priors. */
function negativeLogPosterior({ value, settings }: Posterior, priors: readonly Prior[]): number {
  return (
    value + sum(priors.map(({ mean, deviation }, at) => (deviation ? ((settings[at] - mean) / deviation) ** 2 / 2 : 0)))
  );
}

export const valueAt = (problem: KernelProblem, settings: Float64Array): number =>
  negativeLogPosterior(new Posterior(problem, settings), priorsOf(problem));

export async function tune(
  problem: KernelProblem,
  start: Float64Array,
  steps: number,
  monitor: Monitor,
): Promise<Tuned> {
  const priors = priorsOf(problem);
  const free = indices(priors.length).filter((at) => priors[at].deviation > 0);
  const precisions = Float64Array.from(free, (at) => priors[at].deviation ** -2);
  const offsets = (settings: Float64Array) => Float64Array.from(free, (at) => settings[at] - priors[at].mean);
  let [damping, stepsTaken] = [4, 0];
  // The slopes are taken at once, while the matrix is still in the working memory.
  let last: { posterior: Posterior; slopes: Slopes } | undefined;
  function pointAt(given: Float64Array, toBeat = Infinity): Point | undefined {
    const posterior = new Posterior(problem, withinBounds(given, priors));
    const value = negativeLogPosterior(posterior, priors);
    if (!(value < toBeat)) return undefined;
    last = { posterior, slopes: posterior.slopes(free) };
    stepsTaken++;
    return { weights: posterior.settings, value };
  }

  function step(_: unknown, { weights: settings, value }: Point): Point | undefined {
    const { slopes } = last as NonNullable<typeof last>;
    const gradient = addScaled(slopes.gradient, 1, product(offsets(settings), precisions));
    const isStuck = (k: number) => settings[free[k]] === priors[free[k]][gradient[k] > 0 ? 'least' : 'most'];
    for (let tries = 0; tries < MOST_REJECTIONS; tries++, damping = Math.max(5 * damping, 1)) {
      const shift = precisions.map((precision, k) => (isStuck(k) ? 1e12 : precision * (1 + damping)));
      const move = Cholesky.of(slopes.information, shift)?.solve(gradient);
      if (!move) continue;
      const length = Math.max(
        1,
        largest(move.map((own, k) => Math.abs(own) * Math.sqrt(precisions[k]))) / LONGEST_STEP,
      );
      const moved = settings.slice();
      for (const [k, at] of free.entries()) moved[at] -= move[k] / length;
      const next = pointAt(moved, value);
      if (!next) continue;
      const gain = (value - next.value) / (dot(gradient, move) / 2);
      damping *= gain > 0.5 ? 1 / 3 : gain > 0.2 ? 1 : 2;
      return next;
    }
    return undefined;
  }

  // Settings that suit fewer rows, or another profile, may leave the matrix indefinite.
  const noisier = (by: number) =>
    start.map((value, at) => (at >= placesIn(problem).noise(0) ? Math.max(value, by) : value));
  const first = pointAt(start) ?? pointAt(noisier(-24)) ?? pointAt(noisier(-12));
  const rows = problem.noises[0].length;
  if (!first || !last)
    return {
      settings: start,
      value: Infinity,
      free,
      curvature: zeros(free.length, free.length),
      leftOut: [],
      freedom: 1,
      work: 0,
    };
  const hasStalled: StopRule = (values) =>
    values[values.length - 3] - values[values.length - 1] <
    Math.max(policy.kernel.stall, rows / policy.kernel.stallRows)
      ? { code: 'converged', message: 'the evidence has settled.' }
      : undefined;
  const { weights: settings, value } = await minimise({
    objective: { value: () => first.value },
    optimizer: { step },
    start: first.weights,
    until: [afterSteps(steps), hasStalled],
    monitor,
  });
  const { posterior, slopes } = last;
  for (const [k, precision] of precisions.entries()) slopes.information.data[k * (free.length + 1)] += precision;
  const leftOut = posterior.weights.map((weights) => weights.map((weight, row) => weight / slopes.precisions[row]));
  return {
    settings,
    value,
    free,
    curvature: slopes.information,
    leftOut,
    freedom: 1 - dot(posterior.noise, slopes.precisions) / rows,
    work: stepsTaken * tuningWork(rows, problem.inputs.length),
  };
}

export const tuneTask: Task<{ problem: KernelProblem; start: Float64Array; steps: number }, Tuned> = {
  name: 'tune-kernel',
  run: ({ problem, start, steps }, monitor) => tune(problem, start, steps, monitor),
};

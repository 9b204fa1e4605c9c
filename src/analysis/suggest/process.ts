/** Kernel units with their variance: the Gaussian process that a suggestion consults. */

import { joined, sum } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import { evenSample } from '../../core/scattered.ts';
import { type KernelShape, type Points, unitsBetween } from '../../engine/kernel/matrix.ts';
import { Cholesky } from '../../linalg/cholesky.ts';
import { withJitter } from '../../linalg/jitter.ts';
import { type Matrix, transposeTimesVector } from '../../linalg/matrix.ts';
import { noiseOf, Posterior } from '../../training/kernel/evidence.ts';
import { type KernelProblem, placesIn, priorsOf, rowsOfProblem, tuningOf } from '../../training/kernel/problem.ts';
import { type Tuned, tune } from '../../training/kernel/tune.ts';

/** Rounding leaves about this share of the variance. */
const LEAST_VARIANCE = 1e-14;

const TUNING_STEPS = 25;
const FIRST_LOG_NOISE = -9;
/** Settings are tuned on at most so many runs. */
const TUNING_ROWS = 150;

export function tuned(problem: KernelProblem, monitor: Monitor): Promise<Tuned> {
  const start = Float64Array.from(priorsOf(problem), ({ mean }) => mean).fill(
    FIRST_LOG_NOISE,
    placesIn(problem).noise(0),
  );
  return tune(rowsOfProblem(problem, evenSample(problem.noises[0].length, TUNING_ROWS)), start, TUNING_STEPS, monitor);
}

export class Process {
  private readonly factor: Cholesky;
  private readonly weights: Float64Array[];

  /** `noise` is a share of each target's `variances`. Far from the centres, the targets return to their `means`. */
  constructor(
    readonly shape: KernelShape,
    readonly centres: Points,
    readonly noise: Float64Array,
    readonly targets: readonly Float64Array[],
    readonly means: readonly number[],
    readonly variances: readonly number[],
  ) {
    const units = unitsBetween(shape, centres, centres);
    const shifted = (jitter: number) => noise.map((own) => own + jitter);
    this.factor = (withJitter((jitter) => Cholesky.of(units, shifted(jitter))) ??
      Cholesky.of(units, shifted(1e-4))) as Cholesky;
    this.weights = targets.map((values, j) => this.factor.solve(values.map((value) => value - means[j])));
  }

  /** Its targets are the problem's, after their transforms. */
  static of(problem: KernelProblem, given: Float64Array): Process {
    const at = placesIn(problem).noise(0);
    let [settings, posterior] = [given, new Posterior(problem, given)];
    // Settings that suit a sample of the runs may leave the matrix of all indefinite.
    while (!Number.isFinite(posterior.value) && settings[at] < 0) {
      settings = settings.with(at, settings[at] + 4);
      posterior = new Posterior(problem, settings);
    }
    const { shape, points, targets, variances } = posterior;
    const noise = noiseOf(problem, tuningOf(problem, settings));
    return new Process(
      shape,
      points,
      noise,
      targets,
      targets.map(() => 0),
      variances,
    );
  }

  get size(): number {
    return this.noise.length;
  }

  /** The noise of a new run. */
  get usualNoise(): number {
    return sum(this.noise) / this.size;
  }

  /** For each point, the first target's mean, and the share of the variance that the centres leave. */
  at(points: Points): { means: Float64Array; shares: Float64Array } {
    const units = unitsBetween(this.shape, this.centres, points);
    return {
      means: transposeTimesVector(units, this.weights[0]).map((value) => value + this.means[0]),
      shares: this.factor.inverseDiagonal(units).map((explained) => Math.max(LEAST_VARIANCE, 1 - explained)),
    };
  }

  /** V, with a column for each point, such that the covariance that the centres explain is VᵀV. */
  explained(points: Points): Matrix {
    return this.factor.whiten(unitsBetween(this.shape, this.centres, points));
  }

  /** For each centre, the mean square of its targets' errors when it is left out, each over its expected size. */
  leaveOneOutErrors(): Float64Array {
    const { weights, variances } = this;
    return this.factor
      .inverseDiagonal()
      .map((precision, at) => sum(weights.map((own, j) => own[at] ** 2 / variances[j])) / weights.length / precision);
  }

  /** The same process, had it seen its first target take these values at these points. */
  believing(points: Points, values: Float64Array): Process {
    const { shape, centres, noise, targets, means, variances } = this;
    return new Process(
      shape,
      centres.map((own, at) => joined([own, points[at]])),
      joined([noise, values.map(() => this.usualNoise)]),
      [joined([targets[0], values])],
      means,
      variances,
    );
  }
}

/** The evidence for a layer of kernel units, which is a Gaussian process's likelihood, with its slopes and curvature. */

import { indices, pick, sum } from '../../core/arrays.ts';
import { scattered } from '../../core/scattered.ts';
import { KernelMatrix, type KernelShape } from '../../engine/kernel/matrix.ts';
import {
  diagonalOf,
  type Matrix,
  multiply,
  rowOf,
  submatrix,
  timesVector,
  transpose,
  zeros,
} from '../../linalg/matrix.ts';
import { addScaled, dot, product, scaled } from '../../linalg/vector.ts';
import {
  type KernelColumn,
  type KernelProblem,
  LOG_LENGTH,
  LOG_SHIFT,
  LOGIT_SHARE,
  POWER,
  placesIn,
  type Tuning,
  tuningOf,
} from './problem.ts';
import { centred, standardised, type Warped, warped } from './warp.ts';

/** As a share of the units' variance. With less noise, rounding would make the matrix indefinite. */
const LEAST_NOISE = 1e-13;
/** So steep that two categories share nothing. */
export const APART = 1e3;

export function shapeOf({ profile, inputs }: KernelProblem, { logLengths, logitShares }: Tuning): KernelShape {
  return {
    profile,
    steepness: inputs.map(({ isCategory }, input) => (isCategory ? APART : Math.exp(-logLengths[input]))),
    shares: logitShares.map((logit) => 1 / (1 + Math.exp(-logit))),
  };
}

const totalOf = (parts: readonly Float64Array[], least: number) =>
  parts.reduce((total, part) => addScaled(total, 1, part), new Float64Array(parts[0].length).fill(least));

export const noiseOf = ({ noises }: KernelProblem, { logNoises }: Tuning): Float64Array =>
  totalOf(
    noises.map((pattern, at) => scaled(pattern, Math.exp(logNoises[at]))),
    LEAST_NOISE,
  );

export interface Slopes {
  readonly gradient: Float64Array;
  /** The average information (Gilmour, Thompson and Cullis), which stands in for the Hessian. */
  readonly information: Matrix;
  /** The diagonal of the matrix's inverse, from which leave-one-out errors follow. */
  readonly precisions: Float64Array;
}

/** The fit at one vector of settings. Each target's variance is set to its best value. */
export class Posterior {
  readonly shape: KernelShape;
  readonly points: Float64Array[];
  /** After their transforms, with a mean of 0. */
  readonly targets: Float64Array[];
  /** For each target, its units' weights and their variance. */
  readonly weights: Float64Array[];
  readonly variances: number[];
  /** Each row's, as a share of the units' variance. */
  readonly noise: Float64Array;
  /** The negative log evidence. */
  readonly value: number;
  private readonly matrix: KernelMatrix;
  private readonly warpedInputs: (Warped | undefined)[];
  private readonly warpedTargets: (Warped | undefined)[];
  private readonly noises: Float64Array[];
  /** The lone target's transform, if it bends the second noise. */
  private readonly bend?: Warped & { power: number };

  constructor(
    readonly problem: KernelProblem,
    readonly settings: Float64Array,
  ) {
    const [{ inputs, targets, noises }, at] = [problem, placesIn(problem)];
    const warp = ({ values, warp }: KernelColumn, from: number) =>
      warp && warped(values, settings[from + POWER], settings[from + LOG_SHIFT]);
    this.warpedInputs = inputs.map((input, j) => warp(input, at.input(j))).map((own) => own && standardised(own));
    this.warpedTargets = targets.map((target, j) => warp(target, at.target(j)));
    this.points = inputs.map(({ values }, j) => this.warpedInputs[j]?.values ?? values);
    this.targets = targets.map(({ values }, j) => this.warpedTargets[j]?.values ?? centred(values.slice()));
    this.shape = shapeOf(problem, tuningOf(problem, settings));
    const [first] = this.warpedTargets;
    const bend =
      first && targets.length === 1 && noises.length > 1
        ? { ...first, power: settings[at.target(0) + POWER] }
        : undefined;
    this.bend = bend;
    this.noises = noises.map((pattern, k) => {
      const part = scaled(pattern, Math.exp(settings[at.noise(k)]));
      return bend && k === 1 ? part.map((own, row) => own * Math.exp(2 * (bend.power - 1) * bend.logs[row])) : part;
    });
    this.noise = totalOf(this.noises, LEAST_NOISE);
    this.matrix = new KernelMatrix(this.shape, this.points, this.noise);
    this.weights = this.targets.map((values) => this.matrix.solve(values));
    const rows = noises[0].length;
    this.variances = this.targets.map((values, j) => dot(values, this.weights[j]) / rows + Number.MIN_VALUE);
    const value = sum(this.variances.map((variance) => (rows * Math.log(variance) + this.matrix.logDeterminant) / 2));
    this.value = Number.isFinite(value) ? value : Infinity;
  }

  /** In the `free` settings. It must be called before the working memory is used again, and only once. */
  slopes(free: Int32Array): Slopes {
    const { problem, matrix } = this;
    const [at, rows, count] = [placesIn(problem), this.targets[0].length, this.targets.length];
    const pulls = this.weights.map((own, j) => scaled(own, 1 / Math.sqrt(this.variances[j])));
    // One sum with scattered signs has about the information of all targets, at the cost of one.
    const signs = pulls.map((_, j) => 1 - 2 * scattered(j, 2));
    const pull = pulls.reduce((all, own, j) => addScaled(all, signs[j], own), new Float64Array(rows));
    const inverse = matrix.inverse();
    const diagonal = matrix.weigh(pulls.map((own) => scaled(own, 1 / Math.sqrt(count))));
    // For each setting: the slope of the evidence, and the slope of the matrix times `pull`.
    const [gradient, moves] = [new Float64Array(at.size), zeros(at.size, rows)];

    this.points.forEach((points, j) => {
      const [own, from, steepness, share] = [
        this.warpedInputs[j],
        at.input(j),
        this.shape.steepness[j],
        this.shape.shares[j],
      ];
      const motions = [
        scaled(points, -steepness),
        ...(own ? [own.byPower, own.byShift] : []).map((it) => scaled(it, steepness)),
      ];
      const sums = matrix.slopeSums(j, [pull, ...motions.map((motion) => product(motion, pull))]);
      gradient[from + LOGIT_SHARE] = (count / 2) * share * (1 - share) * sum(sums.weightedShare);
      rowOf(moves, from + LOGIT_SHARE).set(scaled(sums.share, share * (1 - share)));
      motions.forEach((motion, k) => {
        const place = from + [LOG_LENGTH, POWER, LOG_SHIFT][k];
        gradient[place] = count * dot(motion, sums.weightedDistance);
        rowOf(moves, place).set(addScaled(product(motion, sums.distance[0]), -1, sums.distance[1 + k]));
      });
    });
    function addNoise(place: number, change: Float64Array): void {
      gradient[place] = (count / 2) * dot(diagonal, change);
      rowOf(moves, place).set(product(change, pull));
    }
    for (const [k, part] of this.noises.entries()) addNoise(at.noise(k), part);
    if (this.bend) {
      const { logs, logsByShift, power } = this.bend;
      addNoise(at.target(0) + POWER, scaled(product(this.noises[1], logs), 2));
      addNoise(at.target(0) + LOG_SHIFT, scaled(product(this.noises[1], logsByShift), 2 * (power - 1)));
    }
    this.warpedTargets.forEach((own, j) => {
      for (const [k, change] of (own ? [own.byPower, own.byShift] : []).entries()) {
        const [place, unit] = [at.target(j) + POWER + k, 1 / Math.sqrt(this.variances[j])];
        gradient[place] += unit * dot(pulls[j], change);
        rowOf(moves, place).set(addScaled(rowOf(moves, place), -Math.SQRT2 * unit * signs[j], change));
      }
    });

    const own = submatrix(moves, free, indices(rows));
    const information = multiply(multiply(own, inverse), transpose(own));
    // What a change of the variance can do, the settings need not.
    const along = timesVector(own, pull);
    for (let k = 0, entry = 0; k < free.length; k++)
      for (let l = 0; l < free.length; l++, entry++)
        information.data[entry] = (information.data[entry] - (along[k] * along[l]) / (rows * count)) / 2;
    return { gradient: pick(gradient, free), information, precisions: diagonalOf(inverse) };
  }
}

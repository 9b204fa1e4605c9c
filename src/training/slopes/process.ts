/** A Gaussian process that sees slopes as well as values (gradient-enhanced kriging), on the kernel units' own kernel. */
import type { KernelShape, Points } from '../../engine/kernel/matrix.ts';
import { Cholesky } from '../../linalg/cholesky.ts';
import { type Matrix, zeros } from '../../linalg/matrix.ts';
import { dot } from '../../linalg/vector.ts';

export type SmoothProfile = 'gaussian' | 'matern';

/** Each row's value and then its known slopes, row after row. */
export interface Observations {
  readonly points: Points;
  /** Where each row's observations begin, and lastly their number. */
  readonly starts: Int32Array;
  /** For each observation, the input of its slope, or -1 for a value. */
  readonly along: Int32Array;
  readonly values: Float64Array;
}

/** A profile and its first three derivatives at a distance, written into `into`. */
const PROFILES: Record<SmoothProfile, (distance: number, into: Float64Array) => void> = {
  gaussian(r, into) {
    const fall = Math.exp(-0.5 * r * r);
    into[0] = fall;
    into[1] = -r * fall;
    into[2] = (r * r - 1) * fall;
    into[3] = r * (3 - r * r) * fall;
  },
  matern(r, into) {
    const size = Math.sqrt(5) * Math.abs(r);
    const fall = Math.exp(-size);
    into[0] = (1 + size + (size * size) / 3) * fall;
    into[1] = (-5 / 3) * r * (1 + size) * fall;
    into[2] = (5 / 3) * (size * size - size - 1) * fall;
    into[3] = (25 / 3) * r * (3 - size) * fall;
  },
};

/** The kernel between two rows is the product of a factor F for each input. Its derivatives follow from F′/F and F″/F. */
class Pair {
  product = 1;
  readonly first: Float64Array;
  readonly second: Float64Array;
  /** For each input: F, the scaled distance, and the profile with its derivatives. */
  readonly factors: Float64Array;
  readonly distances: Float64Array;
  readonly falls: Float64Array[];

  constructor(
    private readonly shape: KernelShape & { profile: SmoothProfile },
    private readonly points: Points,
  ) {
    [this.first, this.second, this.factors, this.distances] = [0, 1, 2, 3].map(() => new Float64Array(points.length));
    this.falls = points.map(() => new Float64Array(4));
  }

  move(a: number, b: number): void {
    const { points, falls } = this;
    const { profile, steepness, shares } = this.shape;
    this.product = 1;
    for (let i = 0; i < points.length; i++) {
      this.distances[i] = (points[i][a] - points[i][b]) * steepness[i];
      PROFILES[profile](this.distances[i], falls[i]);
      const factor = 1 + shares[i] * (falls[i][0] - 1);
      this.factors[i] = factor;
      this.product *= factor;
      this.first[i] = (shares[i] * steepness[i] * falls[i][1]) / factor;
      this.second[i] = (shares[i] * steepness[i] * steepness[i] * falls[i][2]) / factor;
    }
  }

  /** Between the first row's value or slope `i`, and the second's `j`. */
  covariance(i: number, j: number): number {
    const { first, product } = this;
    if (i < 0) return j < 0 ? product : -product * first[j];
    return j < 0 ? product * first[i] : -product * (i === j ? this.second[i] : first[i] * first[j]);
  }
}

export class SlopeProcess {
  /** One for each observation. */
  readonly weights?: Float64Array;
  readonly variance: number = Infinity;
  /** The negative log evidence, at the best variance. */
  readonly value: number = Infinity;
  private readonly factor?: Cholesky;

  /** `noise` is for each observation, as a share of the variance. */
  constructor(
    private readonly shape: KernelShape & { profile: SmoothProfile },
    private readonly seen: Observations,
    noise: Float64Array,
  ) {
    const [{ along, values }, { length: size }] = [seen, noise];
    const matrix = zeros(size, size);
    this.eachPair((pair, [fromA, toA, fromB, toB]) => {
      for (let p = fromA; p < toA; p++)
        for (let q = fromB; q < toB; q++) matrix.data[p * size + q] = pair.covariance(along[p], along[q]);
    });
    this.factor = Cholesky.of(matrix, noise);
    if (!this.factor) return;
    this.weights = this.factor.solve(values);
    this.variance = dot(values, this.weights) / size + Number.MIN_VALUE;
    this.value = (size * Math.log(this.variance) + this.factor.logDeterminant()) / 2;
  }

  /** The upper triangle of pairs of rows, each with the bounds of both rows' observations. */
  private eachPair(visit: (pair: Pair, bounds: Int32Array) => void): void {
    const [{ points, starts }, bounds] = [this.seen, new Int32Array(4)];
    const pair = new Pair(this.shape, points);
    for (let a = 0; a + 1 < starts.length; a++)
      for (let b = a; b + 1 < starts.length; b++) {
        pair.move(a, b);
        [bounds[0], bounds[1], bounds[2], bounds[3]] = [starts[a], starts[a + 1], starts[b], starts[b + 1]];
        visit(pair, bounds);
      }
  }

  /** The derivatives of `value` in each input's log steepness and share, and in each observation's noise. */
  gradients(): { bySteepness: Float64Array; byShare: Float64Array; byNoise: Float64Array } {
    const [{ along, points }, { steepness, shares }, weights] = [this.seen, this.shape, this.weights as Float64Array];
    const [{ data: inverse, rows: size }, inputs] = [this.factor?.inverse() as Matrix, points.length];
    const pullOf = (p: number, q: number) => inverse[p * size + q] - (weights[p] * weights[q]) / this.variance;
    const [bySteepness, byShare, onFirst, onSecond] = [0, 1, 2, 3].map(() => new Float64Array(inputs));
    this.eachPair((pair, [fromA, toA, fromB, toB]) => {
      const { first, second, product, falls, factors, distances } = pair;
      // The pair's part of the sum is `product` times `whole`, which is linear in each input's two ratios.
      let whole = 0;
      onFirst.fill(0);
      onSecond.fill(0);
      for (let p = fromA; p < toA; p++)
        for (let q = fromB; q < toB; q++) {
          const [i, j, pull] = [along[p], along[q], pullOf(p, q)];
          whole += pull * pair.covariance(i, j);
          if (i >= 0 && i === j) onSecond[i] -= pull;
          else {
            if (i >= 0) onFirst[i] += j < 0 ? pull : -pull * first[j];
            if (j >= 0) onFirst[j] -= i < 0 ? pull : pull * first[i];
          }
        }
      const count = fromA === fromB ? 0.5 : 1;
      for (let i = 0; i < inputs; i++) {
        const [fall, r, steep] = [falls[i], distances[i], steepness[i]];
        const [onSlope, onCurve] = [product * onFirst[i] * steep, product * onSecond[i] * steep * steep];
        const onFactor = whole - product * (onFirst[i] * first[i] + onSecond[i] * second[i]);
        byShare[i] += (count * (onFactor * (fall[0] - 1) + onSlope * fall[1] + onCurve * fall[2])) / factors[i];
        bySteepness[i] +=
          (count *
            shares[i] *
            (onFactor * r * fall[1] + onSlope * (fall[1] + r * fall[2]) + onCurve * (2 * fall[2] + r * fall[3]))) /
          factors[i];
      }
    });
    return { bySteepness, byShare, byNoise: weights.map((_, p) => pullOf(p, p) / 2) };
  }
}

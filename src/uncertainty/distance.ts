/** How far points are from the rows, as the variance that a Gaussian process has left there. It is 1 far from all. */

import { indices } from '../core/arrays.ts';
import type { Partition } from '../data/distinct.ts';
import { type KernelShape, type Points, unitsBetween } from '../engine/kernel/matrix.ts';
import { Cholesky } from '../linalg/cholesky.ts';
import { withJitter } from '../linalg/jitter.ts';
import { submatrix } from '../linalg/matrix.ts';

export interface Support {
  readonly shape: KernelShape;
  readonly centres: Points;
  /** For each centre, as a share of the process's variance. */
  readonly noise: Float64Array;
}

/** Rounding leaves about this much. */
const LEAST_VARIANCE = 1e-15;
const CHUNK_ROWS = 512;

export class Distance {
  private readonly factor?: Cholesky;

  constructor(readonly support: Support) {
    const { shape, centres, noise } = support;
    const units = unitsBetween(shape, centres, centres);
    this.factor = withJitter((jitter) =>
      Cholesky.of(
        units,
        noise.map((own) => own + jitter),
      ),
    );
  }

  variances(points: Points): Float64Array {
    const { shape, centres } = this.support;
    const variances = new Float64Array(points[0].length).fill(1);
    for (let first = 0; this.factor && first < variances.length; first += CHUNK_ROWS) {
      const chunk = points.map((values) => values.subarray(first, first + CHUNK_ROWS));
      const explained = this.factor.inverseDiagonal(unitsBetween(shape, centres, chunk));
      for (const [at, share] of explained.entries()) variances[first + at] = Math.max(LEAST_VARIANCE, 1 - share);
    }
    return variances;
  }

  /** At each centre, had the centres of its piece been left out. */
  leftOut(pieces: Partition): Float64Array {
    const { noise } = this.support;
    if (!this.factor) return noise.map(() => 1);
    const floored = (total: number, at: number) => Math.max(LEAST_VARIANCE, total - noise[at]);
    if (pieces.count === noise.length)
      return this.factor.inverseDiagonal().map((precision, at) => floored(1 / precision, at));
    const [inverse, variances] = [this.factor.inverse(), new Float64Array(noise.length).fill(1)];
    for (let piece = 0; piece < pieces.count; piece++) {
      const own = indices(noise.length).filter((at) => pieces.of[at] === piece);
      const totals = Cholesky.of(submatrix(inverse, own, own))?.inverseDiagonal() ?? [];
      for (const [at, total] of totals.entries()) variances[own[at]] = floored(total, own[at]);
    }
    return variances;
  }
}

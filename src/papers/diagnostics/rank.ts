import { indices } from '../../core/arrays.ts';
import type { DenseEngine } from '../../engine/f64/engine.ts';
import { eigenvalues } from '../../linalg/eigenvalues.ts';
import { gramOf, type Matrix, transpose } from '../../linalg/matrix.ts';
import { principalSubmatrix } from '../../linalg/symmetric.ts';

/** A singular value counts if it is above this share of the largest. Its square is then well clear of rounding. */
const RANK_TOLERANCE = 1e-6;
/** The side of the largest matrix whose eigenvalues take a fraction of a second. */
export const LARGEST_SPECTRUM = 600;

export interface Spectrum {
  readonly rank: number;
  /** The rank that a matrix of this size could have. */
  readonly fullRank: number;
  /** Of the Gram matrix, largest first: the squares of the singular values. */
  readonly eigenvalues: readonly number[];
}

/** The spectrum of a positive semi-definite matrix. */
export function spectrumOf(matrix: Matrix): Spectrum {
  const values = Array.from(eigenvalues(matrix), (value) => Math.max(value, 0));
  const rank = values.filter((value) => value > RANK_TOLERANCE ** 2 * values[0]).length;
  return { rank, fullRank: matrix.rows, eigenvalues: values };
}

/** The rank of the outputs' Jacobian over all rows: Gui's D (4.4.2), and the transpose of Shen's P (eq. 7). */
export async function jacobianRank(
  engine: DenseEngine,
  weights: Float64Array,
  free = indices(engine.size),
): Promise<Spectrum> {
  const { rows, outputs } = engine.data;
  const sets = Array.from({ length: outputs }, (_, output) => ({
    seeds: () => Float64Array.from({ length: rows * outputs }, (_, at) => Number(at % outputs === output)),
  }));
  return spectrumOf(
    free.length <= rows * outputs
      ? principalSubmatrix(engine.gram(weights, sets, undefined, free), indices(free.length))
      : gramOf(transpose(engine.jacobian(weights, sets, undefined, free))),
  );
}

import { indices } from '../../core/arrays.ts';
import type { DenseEngine } from '../../engine/dense/engine.ts';
import { gramOf, type Matrix, submatrix, transpose } from '../../linalg/matrix.ts';
import { principalSubmatrix } from '../../linalg/symmetric.ts';

/** A singular value counts if it is above this share of the largest. Its square is then well clear of rounding. */
const RANK_TOLERANCE = 1e-6;
/** The side of the largest matrix whose eigenvalues take no more than a few seconds. */
export const LARGEST_SPECTRUM = 600;

export interface Spectrum {
  readonly rank: number;
  /** The rank that a matrix of this size could have. */
  readonly fullRank: number;
  /** Of the Gram matrix, largest first: the squares of the singular values. */
  readonly eigenvalues: readonly number[];
}

/** The spectrum of a positive semi-definite matrix. */
export async function spectrumOf({ rows, data }: Matrix): Promise<Spectrum> {
  if (rows === 0) return { rank: 0, fullRank: 0, eigenvalues: [] };
  const { Matrix, EigenvalueDecomposition } = await import('ml-matrix');
  const { realEigenvalues } = new EigenvalueDecomposition(Matrix.from1DArray(rows, rows, data), {
    assumeSymmetric: true,
  });
  const eigenvalues = realEigenvalues.map((value) => Math.max(value, 0)).sort((a, b) => b - a);
  const rank = eigenvalues.filter((value) => value > RANK_TOLERANCE ** 2 * eigenvalues[0]).length;
  return { rank, fullRank: rows, eigenvalues };
}

/** The rank of the outputs' Jacobian over all rows: Gui's D (4.4.2), and the transpose of Shen's P (eq. 7). */
export function jacobianRank(
  engine: DenseEngine,
  weights: Float64Array,
  free = indices(engine.size),
): Promise<Spectrum> {
  const { rows, outputs } = engine.data;
  const sets = Array.from({ length: outputs }, (_, output) => ({
    seeds: () => Float64Array.from({ length: rows * outputs }, (_, at) => Number(at % outputs === output)),
  }));
  if (engine.size <= rows * outputs) return spectrumOf(principalSubmatrix(engine.gram(weights, sets), free));
  const jacobian = submatrix(engine.jacobian(weights, sets), indices(rows * outputs), free);
  return spectrumOf(gramOf(transpose(jacobian)));
}

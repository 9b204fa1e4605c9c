/** A network near its fit, as a linear model in its weights, with one decay chosen by the evidence (MacKay 1992). */
import { largest, sum } from '../core/arrays.ts';
import { Cholesky } from '../linalg/cholesky.ts';
import { columnSquares, diagonalOf, gramOf, type Matrix, timesVector, transpose } from '../linalg/matrix.ts';
import { addScaled, dot } from '../linalg/vector.ts';

export interface LinearFit {
  /** One row of derivatives for each residual. */
  readonly basis: Matrix;
  /** Predictions less targets. */
  readonly residuals: Float64Array;
  /** Those that are not zero. */
  readonly weights: Float64Array;
}

const ROUNDS = 3;
/** As a share of the largest curvature. Below this, float32 could not hold the inverse factor. */
const LEAST_DECAY = 1e-12;

/** `gram` is BᵀB or BBᵀ, which have the same spectrum. */
function factorWithDecay(gram: Matrix, { basis, residuals, weights }: LinearFit) {
  const [residualSquare, weightSquare] = [residuals, weights].map((values) => dot(values, values) / values.length);
  let least = LEAST_DECAY * (largest(diagonalOf(gram)) || 1);
  let decay = residualSquare / (weightSquare || 1);
  for (let round = 1; Number.isFinite(least + decay); round++) {
    decay = Math.max(decay, least);
    const factor = Cholesky.of(gram, new Float64Array(gram.rows).fill(decay));
    if (factor && round >= ROUNDS) return factor;
    if (!factor) least = 10 * decay;
    const determined = factor ? gram.rows - decay * sum(factor.inverseDiagonal()) : 0;
    const noise = (residualSquare * basis.rows) / Math.max(basis.rows - determined, 1);
    decay = (determined * noise) / (basis.columns * (weightSquare || 1));
  }
  return undefined;
}

/** The triangular R with RᵀR = (BᵀB + decay)⁻¹, or nothing if the fit has overflowed. */
export const inverseRoot = (fit: LinearFit): Matrix | undefined => factorWithDecay(gramOf(fit.basis), fit)?.whiten();

/** A row that alone decides its prediction leaves no residual to scale up. */
export const LARGEST_INFLUENCE = 0.99;

/** What each residual would be had its row been left out. The basis holds a share `sampled` of the rows. */
export function leaveOneOut(fit: LinearFit, sampled: number): Float64Array | undefined {
  const { basis, residuals, weights } = fit;
  const columns = transpose(basis);
  if (basis.columns < basis.rows) {
    const influence = factorWithDecay(gramOf(basis), fit)?.whiten(columns);
    return (
      influence &&
      columnSquares(influence).map((own, i) => residuals[i] / (1 - Math.min(sampled * own, LARGEST_INFLUENCE)))
    );
  }
  // With so many weights the residuals may all be zero, so the linear model is solved anew, in row space.
  const factor = factorWithDecay(gramOf(columns), fit);
  const pulls = factor?.solve(addScaled(residuals, -1, timesVector(basis, weights)));
  return pulls && factor?.inverseDiagonal().map((own, i) => pulls[i] / own);
}

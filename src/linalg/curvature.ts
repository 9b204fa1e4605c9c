/** Positive semi-definite matrices, held in whichever form is smaller. */
import { indices, sum } from '../core/arrays.ts';
import { Cholesky } from './cholesky.ts';
import {
  columnSquares,
  gramOf,
  type Matrix,
  multiply,
  timesVector,
  transpose,
  transposeTimesVector,
} from './matrix.ts';
import { principalSubmatrix, type Symmetric, symmetricDiagonal, symmetricTimes } from './symmetric.ts';
import { addScaled } from './vector.ts';

export interface Factor {
  solve(b: Float64Array): Float64Array;
  inverseDiagonal(): Float64Array;
  logDeterminant(): number;
}

export interface Curvature {
  readonly diagonal: Float64Array;
  times(v: Float64Array): Float64Array;
  /** Factors the matrix plus diag(shift), for a positive shift. Gives nothing if rounding makes that indefinite. */
  factor(shift: Float64Array): Factor | undefined;
  whole(): Matrix;
}

export function wholeCurvature(matrix: Symmetric): Curvature {
  return {
    diagonal: symmetricDiagonal(matrix),
    times: (v) => symmetricTimes(matrix, v),
    factor: (shift) => Cholesky.of(matrix, shift),
    whole: () => principalSubmatrix(matrix, indices(matrix.size)),
  };
}

/** JᵀJ for a J with fewer rows than columns. Solves take place in row space. */
export function rowSpaceCurvature(j: Matrix): Curvature {
  return {
    diagonal: columnSquares(j),
    times: (v) => transposeTimesVector(j, timesVector(j, v)),
    factor: (shift) => woodbury(j, shift),
    whole: () => gramOf(j),
  };
}

/** (JᵀJ + S)⁻¹ = S⁻¹ - Bᵀ (I + B Jᵀ)⁻¹ B, where B = J S⁻¹. */
function woodbury(j: Matrix, shift: Float64Array): Factor | undefined {
  const b = { ...j, data: new Float64Array(j.data.length) };
  for (let row = 0, at = 0; row < j.rows; row++)
    for (let column = 0; column < j.columns; column++, at++) b.data[at] = j.data[at] / shift[column];
  const inner = Cholesky.of(multiply(b, transpose(j)), new Float64Array(j.rows).fill(1));
  if (!inner) return undefined;
  return {
    solve(v) {
      const direct = v.map((value, i) => value / shift[i]);
      return addScaled(direct, -1, transposeTimesVector(b, inner.solve(timesVector(b, v))));
    },
    inverseDiagonal: () => inner.inverseDiagonal(b).map((value, i) => Math.max(0, 1 / shift[i] - value)),
    logDeterminant: () => inner.logDeterminant() + sum(shift.map(Math.log)),
  };
}

/** The curvature plus diag(extra). */
export function shifted(curvature: Curvature, extra: Float64Array): Curvature {
  return {
    diagonal: addScaled(curvature.diagonal, 1, extra),
    times: (v) => curvature.times(v).map((value, i) => value + extra[i] * v[i]),
    factor: (shift) => curvature.factor(addScaled(shift, 1, extra)),
    whole() {
      const matrix = curvature.whole();
      const data = matrix.data.slice();
      for (let i = 0; i < extra.length; i++) data[i * extra.length + i] += extra[i];
      return { ...matrix, data };
    },
  };
}

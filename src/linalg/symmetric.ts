import { type Matrix, zeros } from './matrix.ts';

/**
 * A symmetric matrix, read where it lies. Copying one at every step would keep the garbage collector busier than the
 * kernels.
 */
export interface Symmetric {
  readonly size: number;
  /** How far apart its rows start. */
  readonly stride: number;
  /** Only the entries on and above the diagonal count. Do not keep the array: its owner may reuse it. */
  upper(): Float64Array;
}

export const asSymmetric = ({ rows, data }: Matrix): Symmetric => ({ size: rows, stride: rows, upper: () => data });

/** A copy of the rows and columns at these positions. */
export function principalSubmatrix(matrix: Symmetric, at: ArrayLike<number>): Matrix {
  const [upper, size] = [matrix.upper(), at.length];
  const result = zeros(size, size);
  for (let i = 0; i < size; i++)
    for (let j = 0; j < size; j++)
      result.data[i * size + j] = upper[Math.min(at[i], at[j]) * matrix.stride + Math.max(at[i], at[j])];
  return result;
}

export function symmetricDiagonal(matrix: Symmetric): Float64Array {
  const [upper, diagonal] = [matrix.upper(), new Float64Array(matrix.size)];
  for (let i = 0; i < matrix.size; i++) diagonal[i] = upper[i * (matrix.stride + 1)];
  return diagonal;
}

export function symmetricTimes(matrix: Symmetric, v: Float64Array): Float64Array {
  const { size, stride } = matrix;
  const [upper, result] = [matrix.upper(), new Float64Array(size)];
  for (let i = 0; i < size; i++) {
    const own = v[i];
    let total = upper[i * stride + i] * own;
    for (let j = i + 1, at = i * stride + j; j < size; j++, at++) {
      total += upper[at] * v[j];
      result[j] += upper[at] * own;
    }
    result[i] += total;
  }
  return result;
}

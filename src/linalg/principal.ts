import { Random } from '../core/random.ts';
import { multiply, rowOf, transpose } from './matrix.ts';
import type { Matrix } from './scratch.ts';
import { addScaled, dot, norm, scaled } from './vector.ts';

const ITERATIONS = 10;

/** Gram-Schmidt, in place. A row that adds no direction becomes 0. */
function orthonormalRows(matrix: Matrix): Matrix {
  for (let i = 0; i < matrix.rows; i++) {
    let row = rowOf(matrix, i);
    const before = norm(row);
    for (let j = 0; j < i; j++) row = addScaled(row, -dot(row, rowOf(matrix, j)), rowOf(matrix, j));
    rowOf(matrix, i).set(scaled(row, norm(row) > 1e-9 * before ? 1 / norm(row) : 0));
  }
  return matrix;
}

/** The directions in which centred rows vary most, a row each, by orthogonal iteration. It needs no covariance matrix. */
export function principalDirections(sample: Matrix, count: number, random = new Random(0)): Matrix {
  const byColumn = transpose(sample);
  const start = Float64Array.from({ length: count * sample.columns }, () => random.normal());
  let directions: Matrix = { rows: count, columns: sample.columns, data: start };
  for (let i = 0; i < ITERATIONS; i++) directions = orthonormalRows(multiply(multiply(directions, byColumn), sample));
  return directions;
}

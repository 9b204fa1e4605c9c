import { sum } from '../core/arrays.ts';
import { addGram, DEPTH_PIECE } from './in-place.ts';
import { type Matrix, scratch } from './scratch.ts';

import { dot } from './vector.ts';

export type { Matrix };

export const zeros = (rows: number, columns: number): Matrix => ({
  rows,
  columns,
  data: new Float64Array(rows * columns),
});

export const rowOf = ({ columns, data }: Matrix, row: number): Float64Array =>
  data.subarray(row * columns, (row + 1) * columns);

export function diagonalOf({ rows, data }: Matrix): Float64Array {
  const diagonal = new Float64Array(rows);
  for (let i = 0; i < rows; i++) diagonal[i] = data[i * rows + i];
  return diagonal;
}

export function transpose({ rows, columns, data }: Matrix): Matrix {
  const result = zeros(columns, rows);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) result.data[j * rows + i] = data[i * columns + j];
  return result;
}

export function submatrix(matrix: Matrix, rows: ArrayLike<number>, columns: ArrayLike<number>): Matrix {
  const result = zeros(rows.length, columns.length);
  for (let i = 0; i < rows.length; i++)
    for (let j = 0; j < columns.length; j++)
      result.data[i * columns.length + j] = matrix.data[rows[i] * matrix.columns + columns[j]];
  return result;
}

/** A · v. */
export function timesVector({ rows, columns, data }: Matrix, v: Float64Array): Float64Array {
  const result = new Float64Array(rows);
  for (let i = 0; i < rows; i++) result[i] = dot(data, v, i * columns);
  return result;
}

/** Aᵀ · v. */
export function transposeTimesVector({ rows, columns, data }: Matrix, v: Float64Array): Float64Array {
  const result = new Float64Array(columns);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) result[j] += data[i * columns + j] * v[i];
  return result;
}

/** The sum of squares of each column. */
export function columnSquares({ rows, columns, data }: Matrix): Float64Array {
  const result = new Float64Array(columns);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) result[j] += data[i * columns + j] ** 2;
  return result;
}

/** A · B. */
export function multiply(a: Matrix, b: Matrix): Matrix {
  const { matrices, kernels, heap } = scratch([a.rows, a.columns], [b.rows, b.columns], [a.rows, b.columns]);
  const [left, right, result] = matrices;
  left.write(heap, a.data);
  right.write(heap, b.data);
  result.clear(heap);
  for (let from = 0; from < b.rows; from += DEPTH_PIECE) {
    const depth = Math.min(DEPTH_PIECE, b.rows - from);
    const [aAt, bAt] = [left.address(0, from), right.address(from)];
    kernels.multiply(result.at, result.step, aAt, left.step, 8, bAt, right.step, a.rows, depth, b.columns, 1, 1);
  }
  return result.read(heap);
}

/** Aᵀ · A, at half the cost of a product. */
export function gramOf(a: Matrix): Matrix {
  const size = a.columns;
  const held = scratch([Math.min(a.rows, DEPTH_PIECE), size], [size, size]);
  const [piece, result] = held.matrices;
  result.clear(held.heap);
  for (let from = 0; from < a.rows; from += DEPTH_PIECE) {
    const depth = Math.min(DEPTH_PIECE, a.rows - from);
    piece.write(held.heap, a.data.subarray(from * size, (from + depth) * size));
    addGram(held, result, piece, [0, depth, size]);
  }
  result.mirror(held.heap);
  return result.read(held.heap);
}

/** Of blocks of columns side by side, with a weight for each row. All but the last `targets` columns get a relative ridge. */
export function weightedGram(blocks: readonly Matrix[], weights: Float64Array, ridge: number, targets: number): Matrix {
  const joined = zeros(weights.length, sum(blocks.map(({ columns }) => columns)));
  for (let row = 0, at = 0; row < joined.rows; row++) {
    const root = Math.sqrt(weights[row]);
    for (const { columns, data } of blocks)
      for (let column = 0; column < columns; column++) joined.data[at++] = root * data[row * columns + column];
  }
  const gram = gramOf(joined);
  for (let i = 0; i < gram.rows - targets; i++) gram.data[i * (gram.rows + 1)] *= 1 + ridge;
  return gram;
}

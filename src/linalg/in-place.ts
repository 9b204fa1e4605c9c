/** The Cholesky factor UᵀU of a matrix that lies in working memory, and what follows from it. */
import { roundUp } from '../core/arrays.ts';
import { PANEL } from './kernels.ts';
import type { Padded, Scratch } from './scratch.ts';

/** Replaces the upper triangle, plus diag(shift), by U. */
export function factorInPlace({ heap, kernels }: Scratch, upper: Padded, shift?: Float64Array): void {
  const size = upper.rows;
  if (shift) for (let i = 0; i < size; i++) heap[upper.address(i, i) / 8] += shift[i];
  kernels.factor(upper.at, upper.step, size);
  // Solving takes two rows at a time, so an odd size gains a row of the identity.
  for (let i = 0; size % 2 && i <= size; i++) heap[upper.address(i, size) / 8] = Number(i === size);
}

/** Not finite if the matrix was not positive definite. */
export function logDeterminantOf(heap: Float64Array, upper: Padded): number {
  let total = 0;
  for (let i = 0; i < upper.rows; i++) total += 2 * Math.log(heap[upper.address(i, i) / 8]);
  return total;
}

/** (UᵀU)⁻¹ b. `room` holds one number more than b. */
export function solveInPlace({ heap, kernels }: Scratch, upper: Padded, room: Padded, b: Float64Array): Float64Array {
  heap.set(b, room.at / 8);
  heap[room.at / 8 + b.length] = 0;
  kernels.solve(upper.at, upper.step, roundUp(b.length, 2), room.at);
  return heap.slice(room.at / 8, room.at / 8 + b.length);
}

/** Fills `lower` with U⁻ᵀ. */
export function invertFactor({ heap, kernels }: Scratch, upper: Padded, lower: Padded): void {
  lower.clear(heap);
  for (let i = 0; i < upper.rows; i++) heap[lower.address(i, i) / 8] = 1;
  kernels.whiten(upper.at, upper.step, upper.rows, lower.at, lower.step, PANEL, 1);
}

/** The rows of a long sum that are taken together, so that they stay in the cache. */
export const DEPTH_PIECE = 128;

/** Adds AᵀA to the upper triangle of `gram`, for the first `size` columns of `depth` rows of A from `first` on. */
export function addGram({ kernels }: Scratch, gram: Padded, a: Padded, [first, depth, size]: number[]): void {
  const band = Math.min(DEPTH_PIECE, roundUp(size / 8, PANEL));
  for (let row = 0; row < size; row += band) {
    const [c, own, rows] = [gram.address(row, row), a.address(first, row), Math.min(band, size - row)];
    kernels.multiply(c, gram.step, own, 8, a.step, own, a.step, rows, depth, size - row, 1, 1);
  }
}

/** Replaces U by (UᵀU)⁻¹. `room` is as large. */
export function invertInPlace(held: Scratch, upper: Padded, room: Padded): void {
  invertFactor(held, upper, room);
  upper.clear(held.heap);
  const piece = Math.min(DEPTH_PIECE, roundUp(upper.rows / 4, PANEL));
  for (let first = 0; first < upper.rows; first += piece) {
    const end = Math.min(first + piece, upper.rows);
    addGram(held, upper, room, [first, end - first, end]);
  }
  upper.mirror(held.heap);
}

/** The matrix of kernel units among a set of points, held in the thread's working memory. */
import { roundUp } from '../../core/arrays.ts';
import { factorInPlace, invertInPlace, logDeterminantOf, solveInPlace } from '../../linalg/in-place.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import { type Padded, type Scratch, scratch } from '../../linalg/scratch.ts';
import type { ProfileName } from '../../network/profiles.ts';
import { POINTS_AT_ONCE, RECORD_CELLS, SLOPE_SUMS, SLOPE_VECTORS, slopesProgram, unitsProgram } from './kernels.ts';

/** The form that all units of a layer share. */
export interface KernelShape {
  readonly profile: ProfileName;
  /** For each input. */
  readonly steepness: readonly number[];
  readonly shares: readonly number[];
}

/** One array for each input. */
export type Points = readonly Float64Array[];

export function place(heap: Float64Array, into: Padded, lines: readonly Float64Array[]): void {
  into.clear(heap);
  for (const [line, values] of lines.entries()) heap.set(values, into.address(line) / 8);
}

/** Fills C with the units at the points A, seen from the points B. */
export function fillUnits(
  { heap, memory }: Scratch,
  { profile, steepness, shares }: KernelShape,
  [records, a, b, c]: readonly Padded[],
  upperOnly = false,
): void {
  const addresses = new Int32Array(heap.buffer, records.at, 2 * RECORD_CELLS * shares.length);
  shares.forEach((share, input) => {
    addresses.set([a.address(input), b.address(input)], 2 * RECORD_CELLS * input);
    heap.set([steepness[input], share], records.address(0, RECORD_CELLS * input + 1) / 8);
  });
  const [end, bytes] = [records.address(0, RECORD_CELLS * shares.length), 8 * roundUp(b.columns, POINTS_AT_ONCE)];
  unitsProgram(profile)(memory).run(records.at, end, c.at, c.step, a.columns, Number(upperOnly), bytes);
}

/** The units at the points `a`, a row each, seen from the points `b`. */
export function unitsBetween(shape: KernelShape, a: Points, b: Points): Matrix {
  const [inputs, rows, columns] = [a.length, a[0].length, b[0].length];
  const held = scratch([1, RECORD_CELLS * inputs], [inputs, rows], [inputs, columns], [rows, columns]);
  place(held.heap, held.matrices[1], a);
  place(held.heap, held.matrices[2], b);
  fillUnits(held, shape, held.matrices);
  return held.matrices[3].read(held.heap);
}

/** For each point, sums over the others of the derivatives of K in one input's share (S) and distance (D). */
export interface SlopeSums {
  /** Weighted by the matrix given to `weigh`. */
  readonly weightedShare: Float64Array;
  readonly weightedDistance: Float64Array;
  /** S times the first vector, and D times each. */
  readonly share: Float64Array;
  readonly distance: readonly Float64Array[];
}

/** K plus a diagonal of noise, factored. It lasts until the working memory is next used. */
export class KernelMatrix {
  readonly held: Scratch;
  private readonly size: number;
  /** NaN or infinite where rounding has left the matrix indefinite. */
  readonly logDeterminant: number;

  constructor(
    private readonly shape: KernelShape,
    points: Points,
    noise: Float64Array,
  ) {
    const [inputs, size] = [points.length, noise.length];
    const square = [size, size] as const;
    const lines = [SLOPE_VECTORS + 2 + SLOPE_SUMS, size] as const;
    this.size = size;
    this.held = scratch([1, RECORD_CELLS * inputs], [inputs, size], square, square, square, lines, [1, size + 1]);
    const { heap, matrices } = this.held;
    const [records, placed, units, factor] = matrices;
    place(heap, placed, points);
    fillUnits(this.held, shape, [records, placed, placed, units], true);
    factor.view(heap).set(units.view(heap));
    factorInPlace(this.held, factor, noise);
    this.logDeterminant = logDeterminantOf(heap, factor);
  }

  solve(b: Float64Array): Float64Array {
    return solveInPlace(this.held, this.held.matrices[3], this.held.matrices[6], b);
  }

  /** It takes the factor's place, so nothing can be solved afterwards. */
  inverse(): Matrix {
    invertInPlace(this.held, this.held.matrices[3], this.held.matrices[4]);
    return this.held.matrices[3].read(this.held.heap);
  }

  /** After `inverse`, sets the weights of `slopeSums` to the inverse less Σ v vᵀ, and gives their diagonal. */
  weigh(vectors: readonly Float64Array[]): Float64Array {
    const { size, held } = this;
    const { heap, matrices, kernels } = held;
    const [, , units, weights, room] = matrices;
    for (let from = 0; from < vectors.length; from += size) {
      const some = vectors.slice(from, from + size);
      place(heap, room.reshaped(some.length, size), some);
      kernels.multiply(
        weights.at,
        weights.step,
        room.at,
        8,
        room.step,
        room.at,
        room.step,
        size,
        some.length,
        size,
        -1,
        1,
      );
    }
    for (let i = 0; i < size; i++) heap.fill(0, units.address(i, i & -POINTS_AT_ONCE) / 8, units.address(i, i) / 8);
    for (const matrix of [units, weights]) matrix.clearPadding(heap);
    const diagonal = new Float64Array(size);
    for (let i = 0; i < size; i++) diagonal[i] = heap[weights.address(i, i) / 8];
    return diagonal;
  }

  /** After `weigh`. The arrays last until the next call. */
  slopeSums(input: number, vectors: readonly Float64Array[]): SlopeSums {
    const { heap, memory, matrices } = this.held;
    const [records, , units, weights, , lines] = matrices;
    place(heap, lines, vectors);
    const [record, work, sums] = [
      records.address(0, RECORD_CELLS * input),
      lines.address(SLOPE_VECTORS),
      lines.address(SLOPE_VECTORS + 2),
    ];
    slopesProgram(this.shape.profile)(memory).run(
      record,
      units.at,
      weights.at,
      lines.at,
      work,
      lines.step,
      this.size,
      sums,
    );
    const [weightedShare, weightedDistance, share, ...distance] = Array.from({ length: SLOPE_SUMS }, (_, sum) =>
      heap.subarray((sums + sum * lines.step) / 8, (sums + sum * lines.step) / 8 + this.size),
    );
    return { weightedShare, weightedDistance, share, distance };
  }
}

/** Matrix products over the rows of tensors, dense or from lists. */
import { bitAnd, blocks, hold, type Int, loop, minus, plus, times, type Value } from '../../wasm/code.ts';
import { VECTOR_BYTES, f32 as v } from '../../wasm/lanes.ts';
import { transposed } from '../../wasm/quads.ts';
import { productTile, storeTile, TILE_ROWS, tileVectors } from '../../wasm/tile.ts';
import { compress, listBytes, listSums, listVectors } from './lists.ts';
import type { RowRange, Site } from './stage.ts';
import { eachRow, eachVector, strideFor, vectorsIn } from './tensor.ts';

/** So many rows of a block of columns fit a first-level cache of 32 KB. Lists take wider blocks than tiles do. */
const SLICE_DEPTH = { sparse: 160, dense: 260 };

export interface Matrix<At extends Int = number> {
  readonly at: At;
  readonly rowStep: number;
}
export const rowAt = ({ at, rowStep }: Matrix<Int>, row: Int): Int => plus(times(row, rowStep), at);

/** `left` · `right`, where `right` has `depth` rows and `columns` columns. */
export interface Product<At extends Int = number> {
  readonly left: Matrix<At>;
  readonly right: Matrix<At>;
  readonly result: Matrix;
  readonly depth: number;
  readonly columns: number;
  /** Makes what is stored from a sum and what was there. */
  readonly finish: (sum: Value, old: Value) => Value;
}

/** Covers a row of `columns` numbers in nearly equal blocks of at most `most` vectors, an even number if possible. */
export function eachBlock(columns: number, most: number, body: (offset: Int, offsets: number[]) => void): void {
  const vectors = vectorsIn(columns);
  const size = 2 * Math.ceil(vectors / Math.ceil(vectors / most) / 2);
  blocks(vectors * VECTOR_BYTES, size * VECTOR_BYTES, (first, bytes) =>
    body(
      first,
      Array.from({ length: bytes / VECTOR_BYTES }, (_, vector) => vector * VECTOR_BYTES),
    ),
  );
}

/** It also fills the rows up to the next whole tile. */
function denseProduct({ from, to }: RowRange, { left, right, result, depth, columns, finish }: Product<Int>): void {
  eachBlock(columns, tileVectors(), (column, { length: vectors }) =>
    loop(from, to, TILE_ROWS, (row) => {
      const a = { at: rowAt(left, row), rowStep: left.rowStep, depthStep: v.bytes };
      const b = { at: plus(column, right.at), depthStep: right.rowStep };
      const sums = productTile(v, { rows: TILE_ROWS, vectors, depth, a, b });
      storeTile(v, sums, { at: plus(rowAt(result, row), column), rowStep: result.rowStep }, finish);
    }),
  );
}

/** Lists the non-zero numbers of each row by their position, in the same row of `lists`. */
export function listRows(rows: RowRange, lists: Matrix, source: Matrix<Int>, count: number): Matrix {
  eachRow(rows, (row) => compress(rowAt(lists, row), { at: rowAt(source, row), step: v.bytes, count }, (i) => i));
  return lists;
}

/** `left` holds lists. A block of columns serves all rows while it is in the cache. */
export function sparseProduct(rows: RowRange, { left, right, result, columns, finish }: Product<Int>): void {
  eachBlock(columns, listVectors(), (column, offsets) =>
    eachRow(rows, (row) => {
      const sums = listSums(hold(rowAt(left, row)), plus(column, right.at), right.rowStep, offsets);
      storeTile(v, [sums], { at: plus(rowAt(result, row), column), rowStep: 0 }, finish);
    }),
  );
}

/**
 * Reserves what a product needs, and gives its emitter. A long one is added up in slices of its depth, so that the
 * block of `right` that all rows read stays in the first-level cache.
 */
export function planProduct({ plan, capacity }: Site, product: Product, sparse: boolean): (rows: RowRange) => void {
  const { left, right, result, depth, columns, finish } = product;
  const slice = Math.ceil(depth / Math.ceil(depth / SLICE_DEPTH[sparse ? 'sparse' : 'dense']));
  const lists = { at: plan.reserve(sparse ? capacity : 0, listBytes(slice)), rowStep: listBytes(slice) };
  const multiply = (rows: RowRange, part: Product<Int>) =>
    sparse
      ? sparseProduct(rows, { ...part, left: listRows(rows, lists, part.left, part.depth) })
      : denseProduct(rows, part);
  if (slice === depth) return (rows) => multiply(rows, product);

  const totals = { at: plan.reserve(capacity, strideFor(columns)), rowStep: strideFor(columns) };
  return (rows) => {
    blocks(depth, slice, (first, count) =>
      multiply(rows, {
        left: { ...left, at: hold(plus(times(first, v.bytes), left.at)) },
        right: { ...right, at: hold(rowAt(right, first)) },
        result: totals,
        depth: count,
        columns,
        finish: v.add,
      }),
    );
    // The totals are left at 0 for the next call, also in the rows that only fill a tile.
    loop(rows.from, bitAnd(plus(rows.to, TILE_ROWS - 1), -TILE_ROWS), 1, (row) => {
      const [source, target] = [hold(rowAt(totals, row)), hold(rowAt(result, row))];
      eachVector(0, columns * v.bytes, (at) => {
        v.store(target, at, finish(v.load(source, at), v.load(target, at)));
        v.store(source, at, v.constant(0));
      });
    });
  };
}

/** Copies whole groups of four rows, from `from` to `to`, into columns. */
export function transposeRows(source: Matrix, target: Matrix, from: Int, to: Int, columns: number): void {
  // A band fills whole cache lines of the target.
  const band = (first: Int, last: Int, height: number) =>
    loop(first, last, height, (row) =>
      loop(0, columns, v.width, (column) => {
        const read = hold(plus(rowAt(source, row), times(column, v.bytes)));
        const write = hold(plus(rowAt(target, column), times(row, v.bytes)));
        for (let top = 0; top < height; top += v.width) {
          const square = [0, 1, 2, 3].map((i) => hold(v.load(read, (top + i) * source.rowStep)));
          for (const [i, line] of transposed(square).entries())
            v.store(write, i * target.rowStep + top * v.bytes, line);
        }
      }),
    );
  const whole = hold(plus(from, bitAnd(minus(to, from), -16)));
  band(from, whole, 16);
  band(whole, to, v.width);
}

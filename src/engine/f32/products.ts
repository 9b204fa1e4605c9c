/** Matrix products over the rows of tensors, dense or from lists. */
import { bitAnd, blocks, hold, type Int, loop, minus, plus, times, type Value } from '../../wasm/code.ts';
import { VECTOR_BYTES, f32 as v } from '../../wasm/lanes.ts';
import { transposed } from '../../wasm/quads.ts';
import { productTile, storeTile, TILE_ROWS, tileVectors } from '../../wasm/tile.ts';
import { compress, listBytes, listSums, listVectors } from './lists.ts';
import type { RowRange } from './stage.ts';
import { eachRow, vectorsIn } from './tensor.ts';

export interface Matrix {
  readonly at: number;
  readonly rowStep: number;
}
export const rowAt = ({ at, rowStep }: Matrix, row: Int): Int => plus(times(row, rowStep), at);

/** `left` · `right`, where `right` has `depth` rows and `columns` columns. */
export interface Product {
  readonly left: Matrix;
  readonly right: Matrix;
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
export function denseProduct({ from, to }: RowRange, { left, right, result, depth, columns, finish }: Product): void {
  eachBlock(columns, tileVectors(), (column, { length: vectors }) =>
    loop(from, to, TILE_ROWS, (row) => {
      const a = { at: rowAt(left, row), rowStep: left.rowStep, depthStep: v.bytes };
      const b = { at: plus(column, right.at), depthStep: right.rowStep };
      const sums = productTile(v, { rows: TILE_ROWS, vectors, depth, a, b });
      storeTile(v, sums, { at: plus(rowAt(result, row), column), rowStep: result.rowStep }, finish);
    }),
  );
}

/** Lists the non-zero numbers of each row by their position. `lists` has room for one list to a row. */
export function listRows(rows: RowRange, lists: number, source: Matrix, count: number): Matrix {
  const listed = { at: lists, rowStep: listBytes(count) };
  eachRow(rows, (row) => compress(rowAt(listed, row), { at: rowAt(source, row), step: v.bytes, count }, (i) => i));
  return listed;
}

/** `left` holds lists. A block of columns serves all rows while it is in the cache. */
export function sparseProduct(rows: RowRange, { left, right, result, columns, finish }: Product): void {
  eachBlock(columns, listVectors(), (column, offsets) =>
    eachRow(rows, (row) => {
      const sums = listSums(hold(rowAt(left, row)), plus(column, right.at), right.rowStep, offsets);
      storeTile(v, [sums], { at: plus(rowAt(result, row), column), rowStep: 0 }, finish);
    }),
  );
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

/** Float64 matrix kernels. Sizes are arguments, so a search over many shapes compiles them once. */
import { bitAnd, type Int, type Kernel, kernel, loop, plus, times } from '../wasm/code.ts';
import { f64, VECTOR_BYTES } from '../wasm/lanes.ts';
import { programs } from '../wasm/program.ts';
import { productTile, storeTile, TILE_ROWS, tileVectors } from '../wasm/tile.ts';

/** Rows of B and C are read in whole panels of this many numbers. */
export const PANEL = 8;
export const PANEL_BYTES = PANEL * f64.bytes;

/** Where a column starts in a matrix that is stored panel by panel. Its rows are `PANEL_BYTES` apart. */
export const panelColumn = (panels: Int, column: Int, columnBytes: Int): Int =>
  plus(plus(panels, times(bitAnd(column, -PANEL), columnBytes)), times(bitAnd(column, PANEL - 1), f64.bytes));

/** C = factor · A · B, added to the old C if `keep` is 1. Steps are in bytes. */
export const multiplyKernel = (): Kernel =>
  kernel(
    {
      c: 'i32',
      cStep: 'i32',
      a: 'i32',
      aRowStep: 'i32',
      aDepthStep: 'i32',
      b: 'i32',
      bStep: 'i32',
      rows: 'i32',
      depth: 'i32',
      columns: 'i32',
      factor: 'f64',
      keep: 'f64',
    },
    ({ c, cStep, a, aRowStep, aDepthStep, b, bStep, rows, depth, columns, factor, keep }) => {
      const band = (from: Int, to: Int, height: number, vectors: number) =>
        loop(0, times(columns, f64.bytes), vectors * VECTOR_BYTES, (column) =>
          loop(from, to, height, (row) => {
            const sums = productTile(f64, {
              rows: height,
              vectors,
              depth,
              a: { at: plus(a, times(row, aRowStep)), rowStep: aRowStep, depthStep: aDepthStep },
              b: { at: plus(b, column), depthStep: bStep },
            });
            const kept = f64.greater(f64.splat(keep), f64.constant(0));
            storeTile(f64, sums, { at: plus(plus(c, column), times(row, cStep)), rowStep: cStep }, (sum, old) =>
              f64.mulAdd(sum, f64.splat(factor), f64.and(old, kept)),
            );
          }),
        );
      const whole = bitAnd(rows, -TILE_ROWS);
      band(0, whole, TILE_ROWS, tileVectors());
      band(whole, rows, 1, PANEL / f64.width);
    },
  );

/**
 * Adds JᵀJ to the upper triangle of C, in whole tiles.
 * J has `depth` rows and is stored panel by panel, `columnBytes` to a column, so that every read is sequential.
 */
const gram = () =>
  kernel(
    { c: 'i32', cStep: 'i32', j: 'i32', columnBytes: 'i32', columns: 'i32', depth: 'i32' },
    ({ c, cStep, j, columnBytes, columns, depth }) => {
      const columnAt = (column: Int) => panelColumn(j, column, columnBytes);
      const width = tileVectors() * f64.width;
      loop(0, columns, TILE_ROWS, (row) =>
        loop(bitAnd(row, -width), columns, width, (column) => {
          const sums = productTile(f64, {
            rows: TILE_ROWS,
            vectors: tileVectors(),
            depth,
            a: { at: columnAt(row), rowStep: f64.bytes, depthStep: PANEL_BYTES },
            b: { at: columnAt(column), depthStep: PANEL_BYTES },
          });
          const at = plus(plus(c, times(row, cStep)), times(column, f64.bytes));
          storeTile(f64, sums, { at, rowStep: cStep }, f64.add);
        }),
      );
    },
  );

export const matrixProgram = programs<void, 'multiply' | 'gram'>(() => ({
  multiply: multiplyKernel(),
  gram: gram(),
}));

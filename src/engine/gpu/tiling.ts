/** How a matrix product is cut up. The constants were tuned on an H100. */
import { THREADS } from './kernel.ts';

/** About as many workgroups as keep a large GPU busy. */
const BUSY_GROUPS = 120;
const SHORTEST_SLICE = 128;
const MOST_SLICES = 256;
const SHARED_FLOATS = 4096;
/** A thread keeps a square of sums of this side in registers. */
const SQUARE = 4;
const FEWEST_TURNS = 2;
const SIDES = [64, 32, 16, 8];

const powerAbove = (value: number) => 2 ** Math.ceil(Math.log2(value));

/**
 * A workgroup makes a tile of `tall` by `wide` sums, `deep` terms at a time. Each thread has `rows` by `columns` of
 * them, and `lanes` threads share the terms of one sum. The tile is the largest that leaves enough workgroups.
 */
export function tiling(height: number, width: number, depth: number, slices: number) {
  const options = SIDES.map((side) => {
    const [tall, wide] = [height, width].map((length) => Math.min(side, powerAbove(length)));
    const [rows, columns] = [Math.min(SQUARE, tall), Math.min(SQUARE, wide)];
    const deep = Math.min(powerAbove(depth), 2 ** Math.floor(Math.log2(SHARED_FLOATS / (tall + wide + 2))));
    const lanes = Math.min(Math.ceil(deep / FEWEST_TURNS), (THREADS * rows * columns) / (tall * wide));
    return { tall, wide, deep, rows, columns, lanes, tiles: Math.ceil(height / tall) * Math.ceil(width / wide) };
  });
  return options.find(({ tiles }) => tiles * slices >= BUSY_GROUPS) ?? options[options.length - 1];
}

/** Into how many slices to cut the depth of a product with few tiles, such as a convolution's gradient. */
export function slicesFor(height: number, width: number, depth: number): number {
  const most = Math.max(1, Math.min(Math.floor(depth / SHORTEST_SLICE), MOST_SLICES));
  return Math.min(most, Math.ceil((2 * BUSY_GROUPS) / tiling(height, width, depth, most).tiles));
}

import { roundUp } from '../../core/arrays.ts';
import { derivative } from '../../core/derivative.ts';
import { variable } from '../../core/formula.ts';
import { type ActivationName, activations } from '../../network/activations.ts';
import type { Shape } from '../../network/network.ts';
import { hold, type Int, loop, plus, storeInt, times, type Value } from '../../wasm/code.ts';
import { emitter } from '../../wasm/formulas.ts';
import { VECTOR_BYTES, f32 as v } from '../../wasm/lanes.ts';
import type { RowRange, Site } from './stage.ts';

/** What passes between two stages, row after row. An image has round it the zeros that the next convolution wants. */
export interface Tensor {
  readonly shape: Shape;
  readonly values: number;
  /** Laid out like the values. */
  readonly deltas: number;
  readonly rowBytes: number;
  readonly lineBytes: number;
  readonly pixelBytes: number;
  /** The offset of the first pixel inside the padding. */
  readonly origin: number;
  /** The used length of a row, with its padding. */
  readonly bytes: number;
  /** Whether half or more of the values are likely to be 0. */
  readonly sparse: boolean;
  /** What was taken from every value to make it so. Only a dense layer can read such a tensor. */
  readonly background?: number;
  /** Whether any weights come before it, so that its deltas are needed. */
  readonly learns: boolean;
}

export const vectorsIn = (count: number): number => Math.ceil(count / v.width);

/** Room for `count` numbers. A long row takes an odd number of cache lines, so that a column falls in all cache sets. */
export const strideFor = (count: number): number =>
  count <= 32 ? vectorsIn(count) * VECTOR_BYTES : (Math.ceil(count / 16) | 1) * 64;

export function planTensor(
  site: Site,
  shape: Shape,
  padding: number,
  traits: Pick<Tensor, 'sparse' | 'learns'>,
): Tensor {
  const pixelBytes = shape.channels * v.bytes;
  const lineBytes = (shape.width + 2 * padding) * pixelBytes;
  const bytes = (shape.height + 2 * padding) * lineBytes;
  // The last vector may run over, and a dense layer puts the 1 that feeds its biases there.
  const rowBytes = strideFor(bytes / v.bytes + v.width);
  const [values, deltas] = [true, traits.learns].map((used) => site.plan.reserve(used ? site.capacity : 0, rowBytes));
  const origin = padding * (lineBytes + pixelBytes);
  return { shape, values, deltas, rowBytes, lineBytes, pixelBytes, origin, bytes, ...traits };
}

export const eachRow = ({ from, to }: RowRange, body: (row: Value) => void): void => loop(from, to, 1, body);

/** The offset of a row, to which `values` or `deltas` is added. */
export const rowOffset = (tensor: Tensor, row: Int): Value => hold(times(row, tensor.rowBytes));

export const eachVector = (at: Int, bytes: number, body: (address: Value) => void): void =>
  loop(at, plus(at, bytes), VECTOR_BYTES, body);

export const clear = (at: Int, bytes: number): void =>
  loop(at, plus(at, bytes), 4 * VECTOR_BYTES, (address) => {
    for (let vector = 0; vector < 4; vector++) v.store(address, vector * VECTOR_BYTES, v.constant(0));
  });

/** Emits the store of one vector of a tensor, given the sums before the activation. */
export function activate(tensor: Tensor, at: Int, name: ActivationName, sums: Value): void {
  const value = activations[name](variable('x'));
  const emit = emitter(v, { x: hold(sums) });
  v.store(at, tensor.values, emit(value));
  if (tensor.learns) v.store(at, tensor.deltas, emit(derivative(value, 'x')));
}

/** Zeroes what was written past `count` numbers at `at` by storing whole vectors. */
export function trim(tensor: Tensor, at: Int, count: number): void {
  for (const plane of tensor.learns ? [tensor.values, tensor.deltas] : [tensor.values])
    for (let i = count; i < roundUp(count, v.width); i++) storeInt(at, plane + i * v.bytes, 0);
}

/** Emits a loop that writes a row's pixels in order. `body` may store whole vectors, which run into the next pixel. */
export function writePixels(tensor: Tensor, row: Int, body: (at: Value, y: Value, x: Value) => void): void {
  const { shape, origin, lineBytes, pixelBytes } = tensor;
  loop(0, shape.height, 1, (y) => {
    const line = hold(plus(rowOffset(tensor, row), plus(times(y, lineBytes), origin)));
    loop(0, shape.width, 1, (x) => body(hold(plus(line, times(x, pixelBytes))), y, x));
    trim(tensor, plus(line, (shape.width - 1) * pixelBytes), shape.channels);
  });
}

/** Multiplies a row's deltas by the gradient that `build` adds up in an empty image at `image`. */
export function passBack(tensor: Tensor, row: Int, image: Value, build: () => void): void {
  clear(image, tensor.rowBytes);
  build();
  const at = rowOffset(tensor, row);
  eachVector(0, tensor.bytes, (offset) => {
    const delta = hold(plus(at, offset));
    v.store(delta, tensor.deltas, v.mul(v.load(delta, tensor.deltas), v.load(image, offset)));
  });
}

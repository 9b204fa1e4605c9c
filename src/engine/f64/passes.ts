import { roundUp } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { matrixProgram, PANEL } from '../../linalg/kernels.ts';
import { denseLayers, type Network, sizeOf, weightCount } from '../../network/network.ts';
import type { MemoryPlan } from '../../wasm/memory.ts';
import { activationProgram, BLOCK, blockProgram, STRIP } from './kernels.ts';

/**
 * Where things lie in a frame, which holds one block's forward pass: the inputs, then each layer's values and
 * slopes. A strip of ones follows every set of values, so a bias is a weight like any other.
 */
export function frameLayout(network: Network) {
  const dense = denseLayers(network);
  if (!dense) throw new InputError('Convolution and pooling layers train only in mini-batches. Set --batch.');
  let [inputs, end] = [0, (sizeOf(network.input) + 1) * STRIP];
  const layers = dense.map(({ layer, offset, units, fanIn }) => {
    const placed = { layer, offset, units, fanIn, inputs, values: end, slopes: end + (units + 1) * STRIP };
    inputs = placed.values;
    end = placed.slopes + units * STRIP;
    return placed;
  });
  return { layers, bytes: end, outputs: inputs };
}
export type FrameLayout = ReturnType<typeof frameLayout>;
export type FrameLayer = FrameLayout['layers'][number];

/** The bytes of a strip that `rows` rows use. */
export const usedBytes = (rows: number): number => roundUp(rows, PANEL) * 8;

/** Copies these rows of a row-major array into strips. */
export function fillStrips(
  heap: Float64Array,
  at: number,
  values: ArrayLike<number>,
  width: number,
  rows: Int32Array,
): void {
  for (let i = 0; i < width; i++) {
    const strip = (at >> 3) + i * BLOCK;
    for (let lane = 0; lane < rows.length; lane++) heap[strip + lane] = values[rows[lane] * width + i];
  }
}

/** Copies strips into a row-major array, from row `first` on. */
export function readStrips(
  heap: Float64Array,
  at: number,
  values: Float64Array,
  width: number,
  count: number,
  first: number,
): void {
  if (width === 1) values.set(heap.subarray(at / 8, at / 8 + count), first);
  else
    for (let i = 0; i < width; i++) {
      const from = (at >> 3) + i * BLOCK;
      for (let lane = 0; lane < count; lane++) values[(first + lane) * width + i] = heap[from + lane];
    }
}

/** Reserves what the passes need. Call the result with the memory once the plan is complete. */
export function planPasses(plan: MemoryPlan, network: Network) {
  const { layers } = frameLayout(network);
  const weights = plan.reserve(weightCount(network));
  const widest = Math.max(...layers.map(({ units }) => units));
  const deltas = [plan.reserve(widest * BLOCK), plan.reserve(widest * BLOCK)];

  return (memory: WebAssembly.Memory) => {
    const heap = new Float64Array(memory.buffer);
    const kernels = { ...matrixProgram()(memory), ...blockProgram()(memory) };
    const activators = layers.map(({ layer }) => activationProgram(layer.activation)(memory).activate);
    return {
      heap,
      kernels,
      /** Where `backward` expects the derivative with respect to the outputs. */
      seeds: deltas[0],

      setWeights: (values: Float64Array) => heap.set(values, weights / 8),

      /** Writes a new frame's strips of ones. */
      prepare(frame: number): void {
        for (const { inputs, fanIn } of layers) {
          const ones = (frame + inputs) / 8 + fanIn * BLOCK;
          heap.fill(1, ones, ones + BLOCK);
        }
      },

      forward(frame: number, rows: number, fromLayer = 0): void {
        for (let index = fromLayer; index < layers.length; index++) {
          const { offset, units, fanIn, inputs, values, slopes } = layers[index];
          const [own, step] = [weights + offset * 8, (fanIn + 1) * 8];
          kernels.multiply(frame + values, STRIP, own, step, 8, frame + inputs, STRIP, units, fanIn + 1, rows, 1, 0);
          activators[index](frame + values, frame + slopes, units, usedBytes(rows));
        }
      },

      /** Visits the layers from the last, each with the derivative with respect to its sums. */
      backward(frame: number, rows: number, visit: (layer: FrameLayer, deltas: number) => void): void {
        let [current, next] = deltas;
        // Every lane that the gradient sums over must be written, past the last row too.
        const lanes = roundUp(rows, PANEL);
        for (let index = layers.length - 1; index >= 0; index--) {
          const { offset, units, fanIn, slopes } = layers[index];
          kernels.multiplyEach(current, frame + slopes, units, usedBytes(rows));
          visit(layers[index], current);
          if (index === 0) break;
          const [own, step] = [weights + offset * 8, (fanIn + 1) * 8];
          kernels.multiply(next, STRIP, own, 8, step, current, STRIP, fanIn, units, lanes, 1, 0);
          [current, next] = [next, current];
        }
      },
    };
  };
}
export type Passes = ReturnType<ReturnType<typeof planPasses>>;

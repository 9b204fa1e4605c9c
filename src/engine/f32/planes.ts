import type { Weights } from './stage.ts';

const places = new WeakMap<Weights, Int32Array>();

/** Where in memory, counted in numbers, each of a layer's weights lies. */
function placesOf(block: Weights): Int32Array {
  const known = places.get(block);
  if (known) return known;
  const { units, fanIn } = block.placed;
  const all = new Int32Array(units * (fanIn + 1));
  for (let unit = 0, k = 0; unit < units; unit++)
    for (let i = 0; i <= fanIn; i++) all[k++] = (block.at + block.offsetOf(unit, i)) / 4;
  places.set(block, all);
  return all;
}

/** Copies between the network's own layout and one plane of the engine's. */
export function planeAccess(memory: WebAssembly.Memory, blocks: readonly Weights[]) {
  const [heap, bits] = [new Float32Array(memory.buffer), new Int32Array(memory.buffer)];
  const eachBlock = (plane: number, use: (at: Int32Array, shift: number, offset: number, block: Weights) => void) => {
    for (const block of blocks) use(placesOf(block), (plane * block.planeBytes) / 4, block.placed.offset, block);
  };
  const clear = (shift: number, { at, bytes }: Weights) => heap.fill(0, shift + at / 4, shift + (at + bytes) / 4);
  return {
    read<Values extends Float32Array | Float64Array>(plane: number, values: Values): Values {
      eachBlock(plane, (at, shift, offset) => {
        for (let k = 0; k < at.length; k++) values[offset + k] = heap[at[k] + shift];
      });
      return values;
    },
    /** Whatever is not free, and the padding, becomes 0. */
    write: (plane: number, values: ArrayLike<number> | undefined, free: Uint8Array) =>
      eachBlock(plane, (at, shift, offset, block) => {
        clear(shift, block);
        if (values) for (let k = 0; k < at.length; k++) if (free[offset + k]) heap[at[k] + shift] = values[offset + k];
      }),
    writeMask: (plane: number, free: Uint8Array) =>
      eachBlock(plane, (at, shift, offset, block) => {
        clear(shift, block);
        for (let k = 0; k < at.length; k++) if (free[offset + k]) bits[at[k] + shift] = -1;
      }),
  };
}

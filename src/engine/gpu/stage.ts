/** The parts from which a network's kernels are put together. */
import { type PlacedLayer, type Shape, sizeOf } from '../../network/network.ts';
import type { Gpu } from './gpu.ts';
import type { Kernel } from './kernel.ts';
import { type Product, product } from './product.ts';
import { slicesFor } from './tiling.ts';

/** A block's values at one layer, row by row in the network's own order. */
export interface Tensor {
  readonly values: GPUBuffer;
  /** Slopes after the forward pass, which the backward pass turns into deltas. Absent before the first weights. */
  readonly deltas?: GPUBuffer;
}

export interface Site {
  readonly gpu: Gpu;
  /** How many rows the tensors hold, and the most that a block has in training. */
  readonly capacity: number;
  readonly trainingRows: number;
  readonly weights: GPUBuffer;
  readonly gradients: GPUBuffer;
  /** Where each layer's gradient lies in `gradients`, by the layer's offset. */
  readonly sums: ReadonlyMap<number, Sums>;
}

/** A layer's gradient is the sum of `slices` arrays of `length`, which lie one after another from `at`. */
export interface Sums {
  readonly at: number;
  readonly length: number;
  readonly slices: number;
}

export interface Stage {
  readonly output: Tensor;
  readonly forward: Kernel;
  readonly onlyInTraining?: boolean;
  readonly backward: readonly Kernel[];
}

export const pixelsOf = ({ height, width }: Shape): number => height * width;

export const rowsOf = ({ gpu, capacity }: Site, width: number): GPUBuffer =>
  gpu.array(capacity * width, "a layer's values");

export const learningTensor = (site: Site, shape: Shape): Required<Tensor> => ({
  values: rowsOf(site, sizeOf(shape)),
  deltas: rowsOf(site, sizeOf(shape)),
});

/** The height and width of the product that gives a layer's gradient. The maps of a pool share no operand. */
const gradientSides = ({ layer, units, fanIn }: PlacedLayer): [number, number] =>
  layer.kind === 'average-pool' ? [1, 2 * units] : [units, fanIn + 1];

/** Slices take only the room that `longest` leaves beside one whole gradient. */
export function planSums(layers: readonly PlacedLayer[], rows: number, longest: number) {
  const weighted = layers.filter(({ units }) => units > 0);
  const lengths = weighted.map(({ units, fanIn }) => units * (fanIn + 1));
  const most = Math.max(1, Math.floor(longest / lengths.reduce((a, b) => a + b, 0)));
  const sums = new Map<number, Sums>();
  let at = 0;
  for (const [i, placed] of weighted.entries()) {
    const slices = Math.min(most, slicesFor(...gradientSides(placed), rows * pixelsOf(placed.output)));
    sums.set(placed.offset, { at, length: lengths[i], slices });
    at += slices * lengths[i];
  }
  return { sums, length: at };
}

/** Sums over the block's output pixels `k`. The first block of a batch starts the gradient, and later ones add to it. */
export function gradientKernel(
  site: Site,
  placed: PlacedLayer,
  reads: Kernel['reads'],
  operands: Pick<Product, 'left' | 'right'>,
): Kernel {
  const { at, length, slices } = site.sums.get(placed.offset) as Sums;
  const [height, width] = gradientSides(placed);
  const store = `let at = ${at} + slice * ${length} + m * ${width} + n;
    if (block.slot == block.batchSlot) { gradients[at] = sum; } else { gradients[at] += sum; }`;
  const depth = { perRow: pixelsOf(placed.output) };
  return {
    reads,
    writes: { gradients: site.gradients },
    ...product({ height, width, depth, store, ...operands }, site.trainingRows, slices),
  };
}

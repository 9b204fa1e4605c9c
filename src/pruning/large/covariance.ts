/** What each layer reads: the Kronecker factor of the curvature that its units share. */
import { indices } from '../../core/arrays.ts';
import type { Dataset } from '../../data/dataset.ts';
import { meanOutputs } from '../../engine/predict/predictor.ts';
import { gramOf, type Matrix, transposeTimesVector, zeros } from '../../linalg/matrix.ts';
import { type Member, type PlacedLayer, placeLayers, sizeOf } from '../../network/network.ts';
import { stagesOf, type WindowStage } from '../../network/stages.ts';

/** The inputs of a wider layer are taken in independent spans, which bounds the memory. */
const WIDEST_SPAN = 1024;
const WINDOWS_PER_IMAGE = 4;

/** The moments of a layer's inputs from `first` on. */
export interface Span {
  readonly layer: PlacedLayer;
  readonly first: number;
  readonly mean: Float64Array;
  readonly covariance: Matrix;
}

/** A few windows of each image, spread evenly over the places. */
function windows({ layer, input, fanIn }: PlacedLayer, images: Float64Array, weights: Float64Array): Matrix {
  const [convolution, framing] = stagesOf({ network: { input, layers: [layer] }, weights }).reverse() as WindowStage[];
  const [size, { channels }] = [sizeOf(input), input];
  const frame = new Float64Array(framing?.size ?? size);
  const seen = zeros((WINDOWS_PER_IMAGE * images.length) / size, fanIn);
  for (let row = 0; row < seen.rows; row++) {
    const image = Math.floor(row / WINDOWS_PER_IMAGE) * size;
    if (row % WINDOWS_PER_IMAGE === 0)
      for (let i = 0; i < size; i++)
        frame[framing ? framing.to[Math.floor(i / channels)] + (i % channels) : i] = images[image + i];
    const corner = convolution.from[Math.floor(((row * Math.SQRT2) % 1) * convolution.from.length)];
    for (let i = 0; i < fanIn; i++) seen.data[row * fanIn + i] = frame[corner + convolution.window[i]];
  }
  return seen;
}

function momentsOf(seen: Matrix, first: number): Pick<Span, 'mean' | 'covariance'> {
  const { rows } = seen;
  const own = zeros(rows, Math.min(WIDEST_SPAN, seen.columns - first));
  const { columns, data } = own;
  for (let row = 0; row < rows; row++) {
    const from = row * seen.columns + first;
    data.set(seen.data.subarray(from, from + columns), row * columns);
  }
  const mean = transposeTimesVector(own, new Float64Array(rows).fill(1 / rows));
  const scale = 1 / Math.sqrt(rows);
  for (let i = 0; i < data.length; i++) data[i] = (data[i] - mean[i % columns]) * scale;
  return { mean, covariance: gramOf(own) };
}

/** For the dense and convolution layers. A pooling layer's few weights are not worth pruning. */
export function inputSpans({ network, weights }: Member, { x, rows }: Dataset): Span[] {
  let values: Float64Array = new Float64Array(x);
  return placeLayers(network).flatMap((placed) => {
    const { layer, input, offset, fanIn } = placed;
    const [inputs, own] = [values, weights.subarray(offset)];
    if (layer.kind === 'dropout') return [];
    values = meanOutputs([{ network: { input, layers: [layer] }, weights: own }], inputs, rows);
    if (layer.kind !== 'dense' && layer.kind !== 'convolution') return [];
    const seen = layer.kind === 'dense' ? { rows, columns: fanIn, data: inputs } : windows(placed, inputs, own);
    const firsts = indices(Math.ceil(fanIn / WIDEST_SPAN)).map((span) => span * WIDEST_SPAN);
    return Array.from(firsts, (first) => ({ layer: placed, first, ...momentsOf(seen, first) }));
  });
}

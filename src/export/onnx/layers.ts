/**
 * Each kind of layer as operators on a matrix with one row for each case.
 * Windows are gathered, because ONNX Runtime has no Conv or AveragePool in double.
 */
import { variable } from '../../core/formula.ts';
import { activations } from '../../network/activations.ts';
import { type Member, type PlacedLayer, type Shape, sizeOf } from '../../network/network.ts';
import { unitsOf } from '../units.ts';
import type { Graph } from './graph.ts';

/** The positions of a grid of pixels, `step` apart, in an image `across` pixels wide. */
const grid = ({ height, width }: Omit<Shape, 'channels'>, across: number, step: number) =>
  Array.from({ length: height * width }, (_, at) => step * (Math.floor(at / width) * across + (at % width)));

/** Axes: row, output pixel, pixel of its window, channel. */
function windows(graph: Graph, from: string, { input, output }: PlacedLayer, size: number, step: number, by = 0) {
  const [height, width] = [input.height + 2 * by, input.width + 2 * by];
  const image = () => graph.reshape(from, input.height, input.width, input.channels);
  const padded = by > 0 ? graph.apply('Pad', [image(), graph.wholes([0, by, by, 0, 0, by, by, 0])]) : from;
  const corners = graph.wholes(grid(output, width, step), [output.height * output.width, 1]);
  const positions = graph.apply('Add', [corners, graph.wholes(grid({ height: size, width: size }, width, 1))]);
  return graph.apply('Gather', [graph.reshape(padded, height * width, input.channels), positions], { axis: 1 });
}

export function layerNodes(graph: Graph, from: string, member: Member, placed: PlacedLayer): string {
  const { layer, output, fanIn } = placed;
  if (layer.kind === 'dropout') return from;
  const flattened = (image: string) => graph.reshape(image, sizeOf(output));
  const pooled = (operator: string, size: number) =>
    graph.apply(operator, [windows(graph, from, placed, size, size)], { axes: [2], keepdims: 0 });
  if (layer.kind === 'max-pool') return flattened(pooled('ReduceMax', layer.size));

  const units = unitsOf(member, placed);
  // With no features, the input is one column of zeros.
  const rows = Math.max(fanIn, 1);
  const byInput = Array.from({ length: rows }, (_, i) => units.map(({ weights }) => weights[i] ?? 0));
  const weights = graph.reals(byInput.flat(), [rows, units.length]);
  const biases = graph.reals(units.map(({ bias }) => bias));
  const activated = (sum: string) => graph.compute(activations[layer.activation](variable(sum)));
  // ONNX Runtime would fold a scalar factor of the input into a MatMul, and round it to float there.
  // The bias is added apart, or the runtime would fuse Gemm and the activation, for which it has no kernel in double.
  if (layer.kind === 'dense') return activated(graph.apply('Add', [graph.apply('Gemm', [from, weights]), biases]));
  const patches = (size: number, by: number) =>
    graph.reshape(windows(graph, from, placed, size, 1, by), output.height * output.width, fanIn);
  const product =
    layer.kind === 'average-pool'
      ? graph.apply('Mul', [pooled('ReduceMean', layer.size), weights])
      : graph.apply('MatMul', [patches(layer.size, layer.padding), weights]);
  return flattened(activated(graph.apply('Add', [product, biases])));
}

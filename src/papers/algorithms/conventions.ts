/** The thesis's scaling and first weights (Gui 3.2.1). */
import type { Random } from '../../core/random.ts';
import type { Encoding } from '../../data/encoding.ts';
import { connectedWeights, type Network, placeLayers, weightCount } from '../../network/network.ts';

/** Times 1 / √fan-in. It carries a signal through a layer of scaled tanh units, and bends it. */
const INNER_RANGE = 4;

function uniformWeights(network: Network, random: Random, limitOf: (fanIn: number, isInner: boolean) => number) {
  const weights = new Float64Array(weightCount(network));
  const layers = placeLayers(network).filter(({ units }) => units > 0);
  for (const [index, { offset, units, fanIn }] of layers.entries()) {
    const limit = limitOf(Math.max(fanIn, 1), index > 0 && index < layers.length - 1);
    for (let at = 0; at < units * (fanIn + 1); at++) weights[offset + at] = random.uniform(-limit, limit);
  }
  const connected = connectedWeights(network);
  return weights.map((weight, i) => connected[i] && weight);
}

/** Uniform within ±2.4 / fan-in, or within ±`range`. */
export const thesisWeights = (network: Network, random: Random, range?: number): Float64Array =>
  uniformWeights(network, random, (fanIn) => range ?? 2.4 / fanIn);

/** The thesis's weights, but larger between two hidden layers, where his leave wide layers all but linear. */
export const deepWeights = (network: Network, random: Random): Float64Array =>
  uniformWeights(network, random, (fanIn, isInner) => (isInner ? INNER_RANGE / Math.sqrt(fanIn) : 2.4 / fanIn));

/** The encoding with every numeric column mapped straight to [-1, 1]. */
export function thesisScaling({ inputs, output }: Encoding): Encoding {
  const spanned = <Column extends { min: number; max: number; scale: number }>(column: Column): Column =>
    column.scale > 0
      ? { ...column, centre: column.min / 2 + column.max / 2, scale: column.max / 2 - column.min / 2 }
      : column;
  return {
    inputs: inputs.map((input) => (input.kind === 'number' ? spanned(input) : input)),
    output: output.task === 'regress' ? { ...output, targets: output.targets.map(spanned) } : output,
  };
}

/** The encoding with every numeric input `gain` times as large. */
export const amplified = (encoding: Encoding, gain: number): Encoding => ({
  ...encoding,
  inputs: encoding.inputs.map((input) => (input.kind === 'number' ? { ...input, scale: input.scale / gain } : input)),
});

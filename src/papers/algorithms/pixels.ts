/** The thesis's training on images. Where it is silent, or its setting learns too slowly, validation images chose. */

import type { Examples } from '../../data/encode.ts';
import type { Encoding } from '../../data/encoding.ts';
import { type Network, placeLayers } from '../../network/network.ts';
import type { PaperOptions } from '../../options/papers.ts';
import { isSpatial } from '../../training/minibatch/problem.ts';

/** An output's step grows with the units that it reads, so the rate is this over their number: Gui's 1e-4 for 200. */
const OUTPUT_STEP = 0.02;
const CONVOLUTION_RATE = 1e-3;
/** A batch's mean gradient is steadier than a row's, but a tilt may give one row all of its weight. */
const MOST_BATCH_FACTOR = 8;
/** The most for the rate times the squared length of the inputs, which is what a first-layer unit's step grows with. */
const INPUT_STEP = 6;
/** Times √inputs. At a larger gain, the thesis's first weights would saturate the first layer. */
const START_GAIN = 0.5;

export function pixelRate(network: Network, batch: number): number {
  const { fanIn } = placeLayers(network)[network.layers.length - 1];
  const rate = network.layers.some(isSpatial) ? CONVOLUTION_RATE : OUTPUT_STEP / fanIn;
  return rate * Math.min(Math.sqrt(batch), MOST_BATCH_FACTOR);
}

/**
 * One rate serves all layers, and the outputs bear only a low one. Larger inputs let the first layer keep up.
 * Each further hidden layer enlarges that layer's gradient too, so it needs less of this.
 */
export function pixelGain(inputs: number, hidden: readonly number[]): number {
  const rate = OUTPUT_STEP / (hidden.at(-1) ?? inputs);
  const gain = Math.min(START_GAIN * Math.sqrt(inputs), Math.sqrt(INPUT_STEP / (rate * inputs)));
  return hidden.length > 0 ? gain / hidden.length : 1;
}

function momentsOf({ inputs }: Examples): { centre: number; scale: number } {
  let [count, total, squares] = [0, 0, 0];
  // Measured from one of the values, so that a large offset does not swallow the spread.
  const origin = inputs[0][0] || 0;
  for (const values of inputs)
    for (let row = 0; row < values.length; row++) {
      const value = values[row] - origin;
      if (Number.isNaN(value)) continue;
      count++;
      total += value;
      squares += value * value;
    }
  return { centre: origin + total / count, scale: Math.sqrt(squares / count - (total / count) ** 2) };
}

function rangeOf({ inputs }: Encoding): { centre: number; scale: number } {
  const pixels = inputs.filter((input) => input.kind === 'number');
  const low = pixels.reduce((least, { min }) => Math.min(least, min), Infinity);
  const high = pixels.reduce((most, { max }) => Math.max(most, max), -Infinity);
  return { centre: low / 2 + high / 2, scale: high / 2 - low / 2 };
}

/** All pixels get one centre and one scale: to [-1, 1], or to a mean of 0 and a variance of 1. */
export function scalePixels(encoding: Encoding, examples: Examples, scaling: PaperOptions['scaling']): Encoding {
  const common = scaling === 'thesis' ? rangeOf(encoding) : momentsOf(examples);
  return common.scale > 0
    ? { ...encoding, inputs: encoding.inputs.map((input) => ({ ...input, ...common })) }
    : encoding;
}

/** Every kind of layer in one form: units that slide a window over the values before them. */
import { indices } from '../../core/arrays.ts';
import type { ActivationName } from '../../network/activations.ts';
import { type Member, type PlacedLayer, placeLayers, type Shape, sizeOf } from '../../network/network.ts';

export interface Unit {
  /** One for each place in the window. */
  readonly weights: Float64Array;
  readonly bias: number;
  /** Moves the window to this channel. 0 for a unit that sees all channels. */
  readonly channel: number;
}

/** For pixel p, unit u reads the values at `from[p] + channel + window[i]`, and writes the one at `to[p] + u`. */
export interface Stage {
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly window: Int32Array;
  readonly units: readonly Unit[];
  /** A weighted sum plus the bias, or the largest value in the window. */
  readonly combine: 'sum' | 'max';
  readonly activation: ActivationName;
  /** How many values it gives. Those that no unit writes are zero. */
  readonly size: number;
}

/** The positions of a grid of pixels in an image, from the pixel (`margin`, `margin`) on. */
function grid({ height, width }: Omit<Shape, 'channels'>, image: Shape, stride = 1, margin = 0): Int32Array {
  const position = (y: number, x: number) => (y * image.width + x) * image.channels;
  return indices(height * width).map((at) =>
    position(margin + stride * Math.floor(at / width), margin + stride * (at % width)),
  );
}

const channelUnits = ({ channels }: Shape, own: (channel: number) => Omit<Unit, 'channel'>): Unit[] =>
  Array.from({ length: channels }, (_, channel) => ({ ...own(channel), channel }));

/** Copies an image into the middle of a larger one. */
const framing = (image: Shape, frame: Shape, margin: number): Stage => ({
  from: grid(image, image),
  to: grid(image, frame, 1, margin),
  window: Int32Array.of(0),
  units: channelUnits(image, () => ({ weights: Float64Array.of(1), bias: 0 })),
  combine: 'sum',
  activation: 'linear',
  size: sizeOf(frame),
});

function stagesOfLayer({ layer, input, output, offset, units, fanIn }: PlacedLayer, weights: Float64Array): Stage[] {
  if (layer.kind === 'dropout') return [];
  const own = Array.from({ length: units }, (_, unit): Unit => {
    const at = offset + unit * (fanIn + 1);
    return { weights: weights.subarray(at, at + fanIn), bias: weights[at + fanIn], channel: 0 };
  });
  const activation = 'activation' in layer ? layer.activation : 'linear';
  const common = { to: grid(output, output), units: own, combine: 'sum', activation, size: sizeOf(output) } as const;
  if (layer.kind === 'dense') return [{ ...common, from: Int32Array.of(0), window: indices(fanIn) }];

  const square = { height: layer.size, width: layer.size };
  if (layer.kind === 'convolution') {
    const { padding } = layer;
    const { height, width, channels } = input;
    const frame = { height: height + 2 * padding, width: width + 2 * padding, channels };
    const pixels = grid(square, frame);
    const window = indices(fanIn).map((i) => pixels[Math.floor(i / channels)] + (i % channels));
    return [...(padding > 0 ? [framing(input, frame, padding)] : []), { ...common, from: grid(output, frame), window }];
  }

  const window = grid(square, input);
  const isMean = layer.kind === 'average-pool';
  const pools = channelUnits(input, (channel) => ({
    weights: new Float64Array(window.length).fill(isMean ? own[channel].weights[0] / window.length : 1),
    bias: isMean ? own[channel].bias : 0,
  }));
  return [{ ...common, from: grid(output, input, layer.size), window, units: pools, combine: isMean ? 'sum' : 'max' }];
}

export const stagesOf = ({ network, weights }: Member): Stage[] =>
  placeLayers(network).flatMap((placed) => stagesOfLayer(placed, weights));

/** Every kind of layer as one of a few kinds of stage, which are all that prediction, derivatives and exports know. */
import { indices } from '../core/arrays.ts';
import type { ActivationName } from './activations.ts';
import { type Member, type PlacedLayer, placeLayers, type Shape, sizeOf } from './network.ts';
import type { ProfileName } from './profiles.ts';

export interface Unit {
  /** One for each place in the window. */
  readonly weights: Float64Array;
  readonly bias: number;
  /** Moves the window to this channel. 0 for a unit that sees all channels. */
  readonly channel: number;
}

/** For pixel p, unit u reads the values at `from[p] + channel + window[i]`, and writes the one at `to[p] + u`. */
export interface WindowStage {
  /** A weighted sum plus the bias, or the largest value in the window. */
  readonly kind: 'sum' | 'max';
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly window: Int32Array;
  readonly units: readonly Unit[];
  readonly activation: ActivationName;
  /** How many values it gives. Those that no unit writes are zero. */
  readonly size: number;
}

/** Each unit is the product of one `kernelFactor` for each of these inputs. */
export interface KernelStage {
  readonly kind: 'kernel';
  readonly profile: ProfileName;
  /** Only those that have an effect. `centres` has a value for each unit. */
  readonly inputs: readonly { at: number; steepness: number; share: number; centres: Float64Array }[];
  readonly size: number;
}

/** Each unit is the product of the values that its term lists. */
export interface ProductStage {
  readonly kind: 'product';
  readonly terms: readonly (readonly number[])[];
  readonly size: number;
}

export type Stage = WindowStage | KernelStage | ProductStage;

/** Whether each unit reads every value once, in order. */
export const isDense = (stage: Stage): stage is WindowStage =>
  stage.kind === 'sum' &&
  stage.from.length === 1 &&
  stage.size === stage.units.length &&
  stage.units.every(({ channel }) => channel === 0) &&
  stage.window.every((place, i) => place === i);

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
  kind: 'sum',
  from: grid(image, image),
  to: grid(image, frame, 1, margin),
  window: Int32Array.of(0),
  units: channelUnits(image, () => ({ weights: Float64Array.of(1), bias: 0 })),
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
  const common = { to: grid(output, output), kind: 'sum', units: own, activation, size: sizeOf(output) } as const;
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
  return [{ ...common, from: grid(output, input, layer.size), window, units: pools, kind: isMean ? 'sum' : 'max' }];
}

function basisStages({ network: { basis, input }, weights }: Member): Stage[] {
  if (basis?.kind !== 'kernel') return basis ? [{ kind: 'product', terms: basis.terms, size: basis.terms.length }] : [];
  const [count, { units: size, profile }] = [sizeOf(input), basis];
  const inputs = Array.from(indices(count), (at) => ({
    at,
    steepness: weights[at],
    share: weights[count + at],
    centres: weights.subarray(2 * count + at * size, 2 * count + (at + 1) * size),
  }));
  return [{ kind: 'kernel', profile, inputs: inputs.filter(({ steepness, share }) => steepness * share !== 0), size }];
}

const mixing = (mix: NonNullable<Member['mix']>): Stage => ({
  kind: 'sum',
  from: Int32Array.of(0),
  to: Int32Array.of(0),
  window: indices(mix[0].length),
  units: mix.map((counts) => ({ weights: Float64Array.from(counts), bias: 0, channel: 0 })),
  activation: 'linear',
  size: mix.length,
});

export const stagesOf = (member: Member): Stage[] => [
  ...basisStages(member),
  ...placeLayers(member.network).flatMap((placed) => stagesOfLayer(placed, member.weights)),
  ...(member.mix ? [mixing(member.mix)] : []),
];

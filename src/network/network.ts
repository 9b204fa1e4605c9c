/**
 * A network is data: an input shape and a list of layers, beside one flat vector of weights.
 * The vector runs layer by layer and unit by unit: a unit's input weights, then its bias.
 * Images run row by row and pixel by pixel, with the channels of a pixel together.
 */
import type { ActivationName } from './activations.ts';
import type { ProfileName } from './profiles.ts';

export interface Shape {
  readonly height: number;
  readonly width: number;
  readonly channels: number;
}

export interface DenseLayer {
  readonly kind: 'dense';
  readonly units: number;
  readonly activation: ActivationName;
}

/** Stride 1. A unit is an output map, and its weights are laid out like an image of `size` by `size` pixels. */
export interface ConvolutionLayer {
  readonly kind: 'convolution';
  readonly maps: number;
  readonly size: number;
  /** Pixels of zeros added on every side. */
  readonly padding: number;
  readonly activation: ActivationName;
  /** The input channels that each map sees. The weights of the others are stored, and stay zero. */
  readonly connections?: readonly (readonly number[])[];
}

/** Gui eq. 2.4: the mean of each window, times one weight per map, plus a bias. Windows do not overlap. */
export interface AveragePoolLayer {
  readonly kind: 'average-pool';
  readonly size: number;
  readonly activation: ActivationName;
}

/** Gui eq. 2.5. Windows do not overlap. */
export interface MaxPoolLayer {
  readonly kind: 'max-pool';
  readonly size: number;
}

/** Acts in mini-batch training only, where it scales up what it keeps. Elsewhere it passes its input on. */
export interface DropoutLayer {
  readonly kind: 'dropout';
  readonly rate: number;
}

/**
 * Units that each peak at a centre (see `kernelFactor`). Its weights are each input's steepness, then each input's
 * share, then the centres, input by input.
 */
export interface KernelLayer {
  readonly kind: 'kernel';
  readonly units: number;
  readonly profile: ProfileName;
}

/** Each unit is the product of the inputs that its term lists. An input may be listed again, for a power. */
export interface PolynomialLayer {
  readonly kind: 'polynomial';
  readonly terms: readonly (readonly number[])[];
}

/** The layers that descent can train. */
export type Layer = DenseLayer | ConvolutionLayer | AveragePoolLayer | MaxPoolLayer | DropoutLayer;
/** These are solved for, not descended on, so they can only be a network's first layer. */
export type BasisLayer = KernelLayer | PolynomialLayer;

export interface Network {
  readonly input: Shape;
  /** It comes before the other layers, and its weights before theirs. */
  readonly basis?: BasisLayer;
  readonly layers: readonly Layer[];
}

/** A network with its weights. A model averages the outputs of one or more. */
export interface Member {
  readonly network: Network;
  readonly weights: Float64Array;
  /** For each output of the model, what each of the network's counts in it. Absent where they are the same. */
  readonly mix?: readonly (readonly number[])[];
  /** Set where it reads the inputs without their transforms, which would bend a straight ridge. */
  readonly plain?: true;
}

/** A layer in its place. Weight `i` of unit `u` is at `offset + u * (fanIn + 1) + i`, and `i = fanIn` is the bias. */
export interface PlacedLayer<Kind extends Layer = Layer> {
  readonly layer: Kind;
  readonly input: Shape;
  readonly output: Shape;
  readonly offset: number;
  /** How many units have weights. */
  readonly units: number;
  readonly fanIn: number;
}

export const flat = (channels: number): Shape => ({ height: 1, width: 1, channels });
export const sizeOf = ({ height, width, channels }: Shape): number => height * width * channels;

function geometry(layer: Layer, input: Shape): Pick<PlacedLayer, 'output' | 'units' | 'fanIn'> {
  const resized = (side: (length: number) => number, channels = input.channels) => ({
    height: side(input.height),
    width: side(input.width),
    channels,
  });
  switch (layer.kind) {
    case 'dense':
      return { output: flat(layer.units), units: layer.units, fanIn: sizeOf(input) };
    case 'convolution': {
      const output = resized((length) => length + 2 * layer.padding - layer.size + 1, layer.maps);
      return { output, units: layer.maps, fanIn: layer.size ** 2 * input.channels };
    }
    case 'average-pool':
      return { output: resized((length) => Math.floor(length / layer.size)), units: input.channels, fanIn: 1 };
    case 'max-pool':
      return { output: resized((length) => Math.floor(length / layer.size)), units: 0, fanIn: 0 };
    case 'dropout':
      return { output: input, units: 0, fanIn: 0 };
  }
}

const basisUnits = (basis: BasisLayer): number => (basis.kind === 'kernel' ? basis.units : basis.terms.length);

export const basisWeights = ({ input, basis }: Network): number =>
  basis?.kind === 'kernel' ? (2 + basis.units) * sizeOf(input) : 0;

export function placeLayers(network: Network): PlacedLayer[] {
  let [input, offset] = [network.basis ? flat(basisUnits(network.basis)) : network.input, basisWeights(network)];
  return network.layers.map((layer) => {
    const placed = { layer, input, offset, ...geometry(layer, input) };
    input = placed.output;
    offset += placed.units * (placed.fanIn + 1);
    return placed;
  });
}

export const weightCount = (network: Network): number =>
  placeLayers(network).reduce((count, { units, fanIn }) => count + units * (fanIn + 1), basisWeights(network));

export const outputCount = (network: Network): number => sizeOf(placeLayers(network).at(-1)?.output ?? network.input);

/** `sizes` runs from the inputs to the outputs. */
export function denseNetwork(
  sizes: readonly number[],
  hidden: ActivationName = 'tanh',
  output: ActivationName = 'linear',
): Network {
  const layers = sizes.slice(1).map(
    (units, index): DenseLayer => ({
      kind: 'dense',
      units,
      activation: index === sizes.length - 2 ? output : hidden,
    }),
  );
  return { input: flat(sizes[0]), layers };
}

/** The layers of a network that has only dense ones, dropout apart; nothing for any other network. */
export function denseLayers(network: Network): PlacedLayer<DenseLayer>[] | undefined {
  if (network.basis) return undefined;
  const acting = placeLayers(network).filter(({ layer }) => layer.kind !== 'dropout');
  return acting.every((placed): placed is PlacedLayer<DenseLayer> => placed.layer.kind === 'dense')
    ? acting
    : undefined;
}

/** "8-20-1", "8-[100 kernel units]-1", or "28x28x1-28x28x6-14x14x6-…". */
export function describeNetwork(network: Network): string {
  const outputs = placeLayers(network).flatMap(({ layer, output }) => (layer.kind === 'dropout' ? [] : [output]));
  const name = ({ height, width, channels }: Shape) =>
    height * width === 1 ? `${channels}` : `${height}x${width}x${channels}`;
  const basis = network.basis ? [`[${basisUnits(network.basis)} ${network.basis.kind} units]`] : [];
  return [name(network.input), ...basis, ...outputs.map(name)].join('-');
}

/** Non-zero weights and biases. */
export function liveWeights(members: readonly Member[]): number {
  let count = 0;
  for (const { weights } of members) for (const weight of weights) if (weight !== 0) count++;
  return count;
}

/** 1 for each weight, except those that a connection table leaves out. */
export function connectedWeights(network: Network): Uint8Array {
  const connected = new Uint8Array(weightCount(network)).fill(1);
  for (const { layer, input, offset, fanIn } of placeLayers(network))
    if (layer.kind === 'convolution')
      layer.connections?.forEach((seen, map) => {
        for (let i = 0; i < fanIn; i++)
          if (!seen.includes(i % input.channels)) connected[offset + map * (fanIn + 1) + i] = 0;
      });
  return connected;
}

/** The work of one row's forward pass. */
export const multiplyAdds = (network: Network): number =>
  placeLayers(network).reduce((count, { output, fanIn }) => count + sizeOf(output) * fanIn, basisWeights(network));

/** One row through these members, in multiply-adds. A kernel unit takes an exponential for each input. */
export const predictionWorkOf = (members: readonly Member[]): number =>
  members.reduce((work, { network }) => work + multiplyAdds(network) * (network.basis?.kind === 'kernel' ? 15 : 3), 0);

/** What a model may be. A few bytes can describe a vast network, so this is checked before any memory is taken. */
import { sum } from '../core/arrays.ts';
import { counted } from '../core/words.ts';
import { type Network, type PlacedLayer, placeLayers, sizeOf, weightCount } from '../network/network.ts';

/** Over all networks. In float64 these make a file of 270 MB, half of the longest text that JavaScript can hold. */
const MAX_WEIGHTS = 25_000_000;
const MAX_LAYERS = 10_000;
/** What one row gives rise to, over all layers of one network. */
const MAX_VALUES = 10_000_000;

const beyond = (count: number, limit: number, noun: string) =>
  count <= limit ? undefined : `it has ${counted(count, noun)}, and the limit is ${counted(limit, noun)}`;

function layerProblem({ layer, input, output }: PlacedLayer): string | undefined {
  if (output.height < 1 || output.width < 1) return 'a window is larger than the image that it reads';
  if (layer.kind !== 'convolution') return undefined;
  if (layer.padding >= layer.size) return "a convolution's padding is as wide as its window";
  const { connections } = layer;
  const inRange = (channels: readonly number[]) => channels.every((channel) => channel < input.channels);
  if (connections && !(connections.length === layer.maps && connections.every(inRange)))
    return `a connection table does not join ${counted(input.channels, 'channel')} to ${counted(layer.maps, 'map')}`;
  return undefined;
}

function networkProblem(network: Network): string | undefined {
  const [placed, { basis, input }] = [placeLayers(network), network];
  if (basis?.kind === 'polynomial' && basis.terms.flat().some((factor) => factor >= sizeOf(input)))
    return 'a polynomial reads an input that it does not have';
  const values =
    sizeOf(input) + (basis ? sizeOf(placed[0].input) : 0) + sum(placed.map(({ output }) => sizeOf(output)));
  return placed.map(layerProblem).find(Boolean) ?? beyond(values, MAX_VALUES, 'unit');
}

/** Why these networks cannot make a model, if they cannot. */
export const networksProblem = (networks: readonly Network[]): string | undefined =>
  beyond(sum(networks.map(({ layers }) => layers.length)), MAX_LAYERS, 'layer') ??
  networks.map(networkProblem).find(Boolean) ??
  beyond(sum(networks.map(weightCount)), MAX_WEIGHTS, 'weight');

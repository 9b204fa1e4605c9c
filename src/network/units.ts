/** A dense network as lists of units, the form in which units are easy to add, drop and replace. */
import type { ActivationName } from './activations.ts';
import { type DenseLayer, type Member, type Network, placeLayers } from './network.ts';

/** Input weights, then the bias. */
export type Unit = number[];

export function unitsOf({ network, weights }: Member): Unit[][] {
  return placeLayers(network).map(({ offset, units, fanIn }) =>
    Array.from({ length: units }, (_, unit) =>
      Array.from(weights.subarray(offset + unit * (fanIn + 1), offset + (unit + 1) * (fanIn + 1))),
    ),
  );
}

/** A network with the activations of `like`, and these units. */
export function memberOf(like: Network, layers: readonly Unit[][]): Member {
  const resized = layers.map((units, index) => ({ ...(like.layers[index] as DenseLayer), units: units.length }));
  return { network: { input: like.input, layers: resized }, weights: Float64Array.from(layers.flat(2)) };
}

export const hiddenSizes = (network: Network): number[] =>
  placeLayers(network)
    .slice(0, -1)
    .flatMap(({ units }) => (units > 0 ? [units] : []));

export const hiddenActivation = ({ network }: Member): ActivationName => (network.layers[0] as DenseLayer).activation;

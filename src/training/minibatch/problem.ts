/** From a recipe to the network and the data that an engine trains on. */
import { InputError } from '../../core/errors.ts';
import { counted, percent } from '../../core/words.ts';
import type { Dataset } from '../../data/dataset.ts';
import { encode } from '../../data/encode.ts';
import type { Prepared } from '../../data/prepare.ts';
import { networksProblem } from '../../model/limits.ts';
import type { ActivationName } from '../../network/activations.ts';
import { namedNetworks } from '../../network/lenet.ts';
import {
  denseNetwork,
  flat,
  type Layer,
  type Member,
  type Network,
  type Shape,
  sizeOf,
} from '../../network/network.ts';
import type { Recipe } from '../../options/fit.ts';
import { flagOf } from '../../options/option.ts';
import { principalComponents, project } from './pca.ts';

/** What the recipe leaves open. */
export interface NetworkDefaults {
  readonly hidden: readonly number[];
  /** Of dense networks. A named network has its own. */
  readonly activation: ActivationName;
  readonly output?: ActivationName;
}

export interface BatchProblem {
  /** It reads `data`, so it does not hold the principal components. */
  readonly network: Network;
  readonly data: Dataset;
  /** The weights of the model to go on from, if there is one. */
  readonly start?: Float64Array;
  readonly notes: readonly string[];
  /** What a model stores for these weights: with the components in front, and without dropout. */
  member(weights: Float64Array): Member;
}

/** Classes as 1 and -1, in place of 1 and 0 (Gui 4.3.2). */
export const signedClasses = (data: Dataset): Dataset => ({ ...data, y: data.y.map((isClass) => 2 * isClass - 1) });

export const isSpatial = ({ kind }: Layer): boolean => kind !== 'dense' && kind !== 'dropout';

function checkChoices(recipe: Recipe, shape: Shape | undefined, inputs: number): void {
  const given = (['net', 'layers', 'hidden'] as const).filter((name) => recipe[name] !== undefined);
  if (given.length > 1) throw new InputError(`${given.map(flagOf).join(' and ')} each set the network. Give only one.`);
  if (recipe.layers && recipe.activation)
    throw new InputError('--activation has no effect with --layers, where each layer names its own. Leave it out.');
  const readsImages = recipe.net || recipe.layers?.some(isSpatial);
  if (readsImages && !shape)
    throw new InputError(`${flagOf(given[0])} needs images. Say how the columns form one, such as --shape 28x28.`);
  if (readsImages && recipe.pca)
    throw new InputError(`${flagOf(given[0])} needs images, and --pca leaves none. Use --pca with --hidden.`);
  if (recipe.pca && recipe.pca > inputs)
    throw new InputError(`--pca ${recipe.pca} is more than the ${counted(inputs, 'input')}. Ask for fewer components.`);
}

/** The network that --net, --layers or --hidden asks for. */
export function networkFor(recipe: Recipe, input: Shape, outputs: number, defaults: NetworkDefaults): Network {
  const hidden = [recipe.hidden ?? defaults.hidden].flat();
  const body: readonly Layer[] = recipe.net
    ? namedNetworks[recipe.net](input, outputs, recipe.activation).layers.slice(0, -1)
    : (recipe.layers ?? denseNetwork([0, ...hidden, 0], recipe.activation ?? defaults.activation).layers.slice(0, -1));
  const last: Layer = { kind: 'dense', units: outputs, activation: defaults.output ?? 'linear' };
  const network = { input: body.some(isSpatial) ? input : flat(sizeOf(input)), layers: [...body, last] };
  const problem = networksProblem([network]);
  if (problem) {
    const size = `${input.height}x${input.width}x${input.channels}`;
    throw new InputError(
      `The network cannot be built for inputs of ${size}: ${problem}. Change its layers or --shape.`,
    );
  }
  return network;
}

const acting = (network: Network) => network.layers.filter(({ kind }) => kind !== 'dropout');

/** Puts dropout on the inputs and before each later dense layer. Weights keep their places. */
export function withDropout(network: Network, inputRate: number, hiddenRate: number): Network {
  const layers = acting(network).flatMap((layer, index): Layer[] => {
    const rate = index === 0 ? inputRate : layer.kind === 'dense' ? hiddenRate : 0;
    return rate > 0 ? [{ kind: 'dropout', rate }, layer] : [layer];
  });
  return { ...network, layers };
}

export async function batchProblem(
  prepared: Prepared,
  recipe: Recipe,
  defaults: NetworkDefaults,
  from?: readonly Member[],
): Promise<BatchProblem> {
  const encoded = encode(prepared.encoding, prepared.examples, { relative: recipe.relative, single: true });
  checkChoices(recipe, prepared.shape, encoded.inputs);
  const front = recipe.pca && !from ? principalComponents(encoded, recipe.pca, recipe.inputGain) : undefined;
  const data = front ? await project(front, encoded) : encoded;
  const input = (front ? undefined : prepared.shape) ?? flat(data.inputs);
  const network = from?.[0].network ?? networkFor(recipe, input, data.outputs, defaults);
  const stored = {
    input: (front?.network ?? network).input,
    layers: [...(front?.network.layers ?? []), ...acting(network)],
  };
  const frontWeights = front?.weights ?? [];
  return {
    network,
    data,
    start: from?.[0].weights,
    notes: front
      ? [`${counted(data.inputs, 'principal component')} keep ${percent(front.explained)} of the variance.`]
      : [],
    member(weights) {
      const all = new Float64Array(frontWeights.length + weights.length);
      all.set(frontWeights);
      all.set(weights, frontWeights.length);
      return { network: stored, weights: all };
    },
  };
}

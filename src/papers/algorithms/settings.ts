import { InputError } from '../../core/errors.ts';
import type { Random } from '../../core/random.ts';
import { type Encoding, features } from '../../data/encoding.ts';
import type { Prepared } from '../../data/prepare.ts';
import { fanInWeights, spreadWeights } from '../../network/initialise.ts';
import type { Network } from '../../network/network.ts';
import type { OptimizerKind } from '../../optimize/kind.ts';
import { type OptimizerName, optimizerNames, optimizers } from '../../optimize/optimizers.ts';
import type { Recipe } from '../../options/fit.ts';
import { flagOf } from '../../options/option.ts';
import { lossNameOf, type MethodName } from '../../options/papers.ts';
import { isSpatial, type NetworkDefaults } from '../../training/minibatch/problem.ts';
import { amplified, deepWeights, thesisScaling, thesisWeights } from './conventions.ts';
import type { Pacing } from './gdc.ts';
import { pixelGain, scalePixels } from './pixels.ts';

/** A recipe that names one of the papers' methods. */
export interface Settings extends Recipe {
  readonly method: MethodName;
  /** The budget of a run in mini-batches without `epochs`: the work of so many epochs at λ = 0. */
  readonly passes?: number;
  /** How GDC and EGDC share out the budget, in place of the usual way. */
  readonly pacing?: Pacing;
  /** Whether a tilted step on all rows shrinks with the number of rows that carry its weight. The default rate does. */
  readonly tempersTilt?: boolean;
  /** Whether the inputs are pixels. `withDefaults` sets it. */
  readonly onImages?: boolean;
}

/** The hidden layers of Gui's three notches and of his first network for digits. */
const UNITS = { table: 16, images: 300 };

/** The options that only some of the optimisers read. */
const optionsOf = (kind: OptimizerKind): (keyof Settings)[] => [
  ...('rule' in kind ? (['batch', 'rate', 'rateDecay', 'decayEvery'] as const) : []),
  ...(kind.reads ?? []),
];

function checkOptimizer(settings: Settings, optimizer: OptimizerName = 'ssbfgs'): void {
  for (const option of Object.values(optimizers).flatMap(optionsOf)) {
    const readers = optimizerNames.filter((name) => optionsOf(optimizers[name]).includes(option));
    if (settings[option] !== undefined && !readers.includes(optimizer))
      throw new InputError(`${flagOf(option)} does not go with ${optimizer}. Use --optimizer ${readers.join(' or ')}.`);
  }
}

/** Refuses the options whose effect depends on a default that did not turn out their way. */
function checkEffects(settings: Settings, task: Encoding['output']['task']): void {
  if (settings.smoothing && lossNameOf(settings, task) !== 'smooth-l1')
    throw new InputError('--smoothing belongs to the smooth-l1 loss. Add --loss smooth-l1, or leave it out.');
  if (settings.decayEvery && !settings.rateDecay && !descendsOnPixels(settings))
    throw new InputError('--decay-every says when the rate decays. Say by how much, with --rate-decay.');
}

/** Whether this is the thesis's training on images, by momentum steps in batches. */
export const descendsOnPixels = ({ onImages, batch, optimizer }: Settings): boolean =>
  Boolean(onImages && batch) && (optimizer === 'sgd' || optimizer === 'gd');

/** Fills in what each paper takes for granted. */
export function withDefaults(given: Settings, { encoding, shape }: Pick<Prepared, 'encoding' | 'shape'>): Settings {
  const { method, net, layers, pca, dropout } = given;
  const { task } = encoding.output;
  const [isShen, onImages] = [method === 'newton', shape !== undefined];
  const isLarge = onImages || Boolean(net || layers || dropout);
  const optimizer = given.optimizer ?? (isShen ? 'lm' : given.batch || isLarge ? 'sgd' : undefined);
  const kind = optimizer && optimizers[optimizer];
  const usual = kind && 'rule' in kind ? kind.usualBatch : undefined;
  const batch = given.batch ?? usual?.always ?? (isLarge ? usual?.ifLarge : undefined);
  const stepping = { ...given, optimizer, batch, onImages };
  checkOptimizer(given, optimizer);
  checkEffects(stepping, task);

  const scaling = given.scaling ?? (isShen || onImages || pca ? 'standard' : 'thesis');
  const isDenseOnPixels = descendsOnPixels(stepping) && !net && !layers?.some(isSpatial);
  const hidden =
    layers?.flatMap((layer) => (layer.kind === 'dense' ? layer.units : [])) ?? given.hidden ?? UNITS.images;
  const gain = isDenseOnPixels && !given.scaling ? pixelGain(pca ?? features(encoding).length, [hidden].flat()) : 1;
  const hasBoundedTargets = task === 'classify' ? lossNameOf(given, task) !== 'cross-entropy' : scaling === 'thesis';
  return {
    ...stepping,
    scaling,
    inputGain: given.inputGain ?? gain,
    init: given.init ?? (isDenseOnPixels ? 'deep' : net || layers ? 'fan-in' : isShen ? 'spread' : 'thesis'),
    outputActivation: given.outputActivation ?? (hasBoundedTargets && !isShen ? 'scaled-tanh' : 'linear'),
    validation: given.validation ?? (method === 'nrae-mse' ? 0.2 : 0),
  };
}

/** The columns' scaling that the settings ask for. Principal components take the gain themselves. */
export function encodingFor({ encoding, examples }: Prepared, settings: Settings): Encoding {
  const { scaling, onImages, pca, inputGain = 1 } = settings;
  const columns = scaling === 'thesis' ? thesisScaling(encoding) : encoding;
  const scaled = onImages ? scalePixels(columns, examples, scaling) : columns;
  return pca ? scaled : amplified(scaled, inputGain);
}

/** Gui codes classes as ±1. Shen, a likelihood and an output that cannot be negative need 1 and 0. */
export const signsClasses = (settings: Settings, { output }: Encoding, { layers }: Network): boolean => {
  const last = layers[layers.length - 1];
  const reachesMinusOne = 'activation' in last && ['linear', 'tanh', 'scaled-tanh'].includes(last.activation);
  const isGui = settings.method !== 'newton' && lossNameOf(settings, output.task) !== 'cross-entropy';
  return output.task === 'classify' && isGui && reachesMinusOne;
};

export const networkDefaults = ({ method, outputActivation, onImages, batch }: Settings): NetworkDefaults => ({
  hidden: [onImages && batch ? UNITS.images : UNITS.table],
  activation: method === 'newton' ? 'sigmoid' : 'scaled-tanh',
  output: outputActivation,
});

const STARTS = { thesis: thesisWeights, deep: deepWeights, spread: spreadWeights, 'fan-in': fanInWeights };

export const firstWeights = ({ init = 'thesis', initRange }: Settings, network: Network, random: Random) =>
  initRange ? thesisWeights(network, random, initRange) : STARTS[init](network, random);

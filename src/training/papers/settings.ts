import { InputError } from '../../core/errors.ts';
import type { Random } from '../../core/random.ts';
import { fanInWeights, spreadWeights } from '../../network/initialise.ts';
import type { Network } from '../../network/network.ts';
import type { OptimizerKind } from '../../optimize/kind.ts';
import { type OptimizerName, optimizerNames, optimizers } from '../../optimize/optimizers.ts';
import type { Recipe } from '../../options/fit.ts';
import { flagOf } from '../../options/option.ts';
import type { MethodName } from '../../options/papers.ts';
import type { NetworkDefaults } from '../minibatch/problem.ts';
import { thesisWeights } from './conventions.ts';
import type { SessionOptions } from './session.ts';

/** A recipe that names one of the papers' methods. */
export interface Settings extends Recipe {
  readonly method: MethodName;
}

/** The options that only some of the optimisers read. */
const optionsOf = (kind: OptimizerKind): (keyof Settings)[] => [
  ...('rule' in kind ? (['batch', 'rate', 'rateDecay'] as const) : []),
  ...(kind.reads ?? []),
];

function checkOptimizer(settings: Settings, optimizer: OptimizerName = 'ssbfgs'): void {
  for (const option of Object.values(optimizers).flatMap(optionsOf)) {
    const readers = optimizerNames.filter((name) => optionsOf(optimizers[name]).includes(option));
    if (settings[option] !== undefined && !readers.includes(optimizer))
      throw new InputError(`${flagOf(option)} does not go with ${optimizer}. Use --optimizer ${readers.join(' or ')}.`);
  }
}

/** Fills in what each paper takes for granted. `areImages` says that the inputs are pixels. */
export function withDefaults(given: Settings, areImages = false): Settings {
  const { method, net, layers, pca, dropout } = given;
  const isShen = method === 'newton';
  const isLarge = areImages || Boolean(net || layers || dropout);
  const optimizer = given.optimizer ?? (isShen ? 'lm' : given.batch || isLarge ? 'sgd' : undefined);
  const kind = optimizer && optimizers[optimizer];
  const usual = kind && 'rule' in kind ? kind.usualBatch : undefined;
  const batch = given.batch ?? usual?.always ?? (isLarge ? usual?.ifLarge : undefined);
  checkOptimizer(given, optimizer);
  return {
    ...given,
    optimizer,
    batch,
    scaling: given.scaling ?? (isShen || areImages || pca ? 'standard' : 'thesis'),
    init: given.init ?? (net || layers ? 'fan-in' : isShen ? 'spread' : 'thesis'),
    validation: given.validation ?? (method === 'nrae-mse' ? 0.2 : 0),
  };
}

export const networkDefaults = ({ method, outputActivation }: Settings): NetworkDefaults => ({
  hidden: [16],
  activation: method === 'newton' ? 'sigmoid' : 'scaled-tanh',
  output: outputActivation,
});

export function firstWeights({ init = 'thesis', initRange }: Settings, network: Network, random: Random): Float64Array {
  if (initRange) return thesisWeights(network, random, initRange);
  return { thesis: thesisWeights, spread: spreadWeights, 'fan-in': fanInWeights }[init](network, random);
}

const EFFORT = { quick: 0.2, normal: 1, thorough: 5 };
/** At normal effort, where --epochs is not given. */
const BUDGET = { epochs: 50_000, work: 3e10, passes: 100, rowsSeen: 2e6 };

/** The limits of a session, and what all its phases share. */
export function limitsOf(settings: Settings, rows: number): Omit<SessionOptions, 'monitor'> {
  const { epochs, targetLoss = 1e-10, floatMin, smoothing } = settings;
  const effort = EFFORT[settings.effort ?? 'normal'];
  const shared = { targetLoss, phase: { smoothing, cutoff: floatMin && Math.log(floatMin) } };
  if (epochs) return { ...shared, epochs };
  const passes = Math.min(Math.max(BUDGET.passes, BUDGET.rowsSeen / rows), BUDGET.epochs);
  if (settings.batch) return { ...shared, epochs: Math.ceil(effort * passes) };
  return { ...shared, epochs: effort * BUDGET.epochs, work: effort * BUDGET.work };
}

/** The one Adam fit: what its engine trains, its first weights, and its rate over the run. */

import { policy } from '../auto/policy.ts';
import { roundUp } from '../core/arrays.ts';
import { Random } from '../core/random.ts';
import { type LossName, losses } from '../criteria/losses/index.ts';
import type { Dataset } from '../data/dataset.ts';
import { fanInWeights } from '../network/initialise.ts';
import { type Network, placeLayers } from '../network/network.ts';
import { adamRule } from '../optimize/updates/adam.ts';
import { withDropout } from './minibatch/problem.ts';
import { triangle } from './minibatch/schedules.ts';

export interface AdamOptions {
  readonly epochs: number;
  /** The others replace the usual settings, which suit tables. */
  readonly batch?: number;
  /** At its peak. */
  readonly rate?: number;
  /** Decoupled from the gradient. */
  readonly decay?: number;
  readonly lasso?: number;
  /** In place of the network's own. */
  readonly dropout?: readonly [input: number, hidden: number];
  /** The share of each label that is spread over all classes. */
  readonly labelSmoothing?: number;
}

/** `policy.ensemble.rate` is stated for a unit with so many inputs of size 1. */
const STATED_FAN_IN = 64;
/** The usual value for runs of a few thousand steps, for which Adam's own 0.999 forgets too slowly. */
const BETA2 = 0.99;

/** Adam moves every weight of a unit by about the rate, so the more inputs it has, the lower that must be. */
export const usualRate = (fanIn: number): number =>
  policy.ensemble.rate * Math.sqrt(Math.min(1, STATED_FAN_IN / fanIn));

/** A multiple of 8: 32 for 200 rows, 64 for 4,000 and 128 for 60,000. */
export const usualBatch = (rows: number): number => roundUp(policy.batches.size * rows ** (1 / 4), 8);

/** A last layer of zeros starts the fit from the mean, not from a random function that must be unlearnt. */
function firstWeights(network: Network, seed: number): Float64Array {
  const [last] = placeLayers(network).slice(-1);
  return fanInWeights(network, new Random(seed)).fill(0, last.offset);
}

export function planAdam(
  network: Network,
  data: Dataset,
  options: AdamOptions & { loss: LossName; seed: number; start?: Float64Array },
) {
  const { dropout, lasso, decay = policy.ensemble.decay, labelSmoothing: spread, start } = options;
  const widest = Math.max(...placeLayers(network).map(({ fanIn }) => fanIn));
  const setup = {
    network: dropout ? withDropout(network, ...dropout) : network,
    data: spread ? { ...data, y: data.y.map((target) => (1 - spread) * target + spread / data.outputs) } : data,
    loss: losses[options.loss],
    rule: adamRule({ decay, beta2: BETA2, lasso }),
    batch: options.batch ?? usualBatch(data.rows),
  };
  return {
    setup,
    start: start ?? firstWeights(network, options.seed),
    rate: triangle(options.rate ?? usualRate(widest) * (start ? policy.batches.gentleShare : 1)),
  };
}

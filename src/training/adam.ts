/** The one Adam fit: what its engine trains, its first weights, and its rate over the run. */

import { policy } from '../auto/policy.ts';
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
  readonly beta2?: number;
  readonly lasso?: number;
  /** In place of the network's own. */
  readonly dropout?: readonly [input: number, hidden: number];
  /** The share of each label that is spread over all classes. */
  readonly labelSmoothing?: number;
  /** What the usual random weights are multiplied by. */
  readonly startScale?: number;
}

function firstWeights(network: Network, seed: number, scale?: number): Float64Array {
  const layers = placeLayers(network);
  // A quiet last layer starts the fit from the mean, not from a random function that must be unlearnt.
  const last = layers[layers.length - 1].offset;
  return fanInWeights(network, new Random(seed)).map((weight, at) => weight * (scale ?? (at < last ? 1 : 0.1)));
}

export function planAdam(
  network: Network,
  data: Dataset,
  options: AdamOptions & { loss: LossName; seed: number; start?: Float64Array },
) {
  const { dropout, lasso, decay = policy.ensemble.decay, beta2 = 0.99, labelSmoothing: spread, start } = options;
  const widest = Math.max(64, ...placeLayers(network).map(({ fanIn }) => fanIn));
  const setup = {
    network: dropout ? withDropout(network, ...dropout) : network,
    data: spread ? { ...data, y: data.y.map((target) => (1 - spread) * target + spread / data.outputs) } : data,
    loss: losses[options.loss],
    rule: adamRule({ decay, beta2, lasso }),
    batch: options.batch ?? (data.rows < 256 ? 32 : data.rows < 20_000 ? 64 : 128),
  };
  return {
    setup,
    start: start ?? firstWeights(network, options.seed, options.startScale),
    rate: triangle(options.rate ?? policy.ensemble.rate * (start ? 0.1 : 1) * Math.sqrt(64 / widest)),
  };
}

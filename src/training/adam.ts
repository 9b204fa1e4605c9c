/** The one Adam fit: its settings follow from the network's shape and the length of the run. */

import { policy } from '../auto/policy.ts';
import { Random } from '../core/random.ts';
import { type LossName, losses } from '../criteria/losses/index.ts';
import type { Dataset } from '../data/dataset.ts';
import { fanInWeights } from '../network/initialise.ts';
import { type Network, placeLayers } from '../network/network.ts';
import { adamRule } from '../updates/adam.ts';
import { withDropout } from './minibatch/problem.ts';
import { triangle } from './minibatch/schedules.ts';

export interface AdamOptions {
  readonly epochs: number;
  /** These replace the usual settings. */
  readonly batch?: number;
  readonly rate?: number;
  readonly lasso?: number;
  readonly dropout?: readonly [input: number, hidden: number];
}

export function planAdam(
  network: Network,
  data: Dataset,
  options: AdamOptions & { loss: LossName; seed: number; start?: Float64Array },
) {
  const { dropout = [0, 0], lasso } = options;
  const start = options.start ?? fanInWeights(network, new Random(options.seed));
  const layers = placeLayers(network);
  // A quiet last layer starts the fit from the mean, not from a random function that must be unlearnt.
  for (let at = layers[layers.length - 1].offset; !options.start && at < start.length; at++) start[at] *= 0.1;
  const widest = Math.max(64, ...layers.map(({ fanIn }) => fanIn));
  const setup = {
    network: withDropout(network, ...dropout),
    data,
    loss: losses[options.loss],
    rule: adamRule({ decay: policy.ensemble.decay, beta2: 0.99, lasso }),
    batch: options.batch ?? (data.rows < 256 ? 32 : data.rows < 20_000 ? 64 : 128),
  };
  return {
    setup,
    start,
    rate: triangle(options.rate ?? policy.ensemble.rate * (options.start ? 0.1 : 1) * Math.sqrt(64 / widest)),
  };
}

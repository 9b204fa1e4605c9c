/** The test of Algorithm 6 for networks whose curvature is too large to hold. */
import { indices, sum } from '../../core/arrays.ts';
import { Random } from '../../core/random.ts';
import { subset, totalWeight } from '../../data/dataset.ts';
import { scaled } from '../../linalg/vector.ts';
import { liveWeights, type Network, placeLayers } from '../../network/network.ts';
import { clearDeadUnits } from '../dead-units.ts';
import type { Pruner, PrunerSetup } from '../pruner.ts';
import { blocksOf } from './blocks.ts';
import { inputSpans } from './covariance.ts';
import { informationMeter } from './information.ts';

const SAMPLE_ROWS = { information: 8000, covariance: 2000 };
/** Weights that are each negligible are not so together, so z is renewed after this share of them has gone. */
const PASS_SHARE = 0.35;
/** The passes end when fewer than this share of the weights still fail. */
const SETTLED_SHARE = 0.02;

/** How many weights are never tested: the biases, and the scales of average pooling. */
export const fixedWeights = (network: Network): number =>
  sum(placeLayers(network).map(({ layer, units }) => (layer.kind === 'average-pool' ? 2 * units : units)));

type Tested = Pick<PrunerSetup, 'network' | 'data' | 'loss' | 'seed' | 'monitor'>;

export async function kroneckerCut({ network, data, loss, seed, monitor }: Tested): Promise<Pruner['cut']> {
  const random = new Random(seed);
  const order = random.shuffle(indices(data.rows));
  const measure = await informationMeter(
    network,
    subset(data, order.subarray(0, SAMPLE_ROWS.information)),
    loss,
    random,
  );
  const sample = subset(data, order.subarray(0, SAMPLE_ROWS.covariance));

  return async (given, { critical, keep }) => {
    const spans = inputSpans({ network, weights: given }, sample);
    const information = scaled(await measure(given), totalWeight(data));
    let weights: Float64Array = given.slice();
    while (!monitor.interruption) {
      const live = liveWeights([{ network, weights }]);
      if (live <= keep) break;
      const blocks = spans.flatMap((span) => blocksOf(span, weights));
      const statistics = new Float64Array(weights.length).fill(Infinity);
      for (const block of blocks) {
        block.test(weights, information, statistics);
        await monitor.yieldIfDue();
      }
      const failing = indices(weights.length).filter((at) => statistics[at] < critical);
      const count = Math.min(failing.length, live - keep, Math.ceil(PASS_SHARE * live));
      const going = new Uint8Array(weights.length);
      for (const at of failing.sort((a, b) => statistics[a] - statistics[b]).subarray(0, count)) going[at] = 1;
      for (const block of blocks) block.remove(weights, (at) => going[at] === 1);
      weights = clearDeadUnits({ network, weights });
      if (failing.length <= SETTLED_SHARE * live) break;
    }
    return weights;
  };
}

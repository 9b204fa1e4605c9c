import { argMax, indices } from '../../core/arrays.ts';
import { add, square, variable } from '../../core/formula.ts';
import type { Random } from '../../core/random.ts';
import type { Loss } from '../../criteria/loss.ts';
import { type Dataset, rowShares } from '../../data/dataset.ts';
import { wasmEngine } from '../../engine/f32/engine.ts';
import { dot } from '../../linalg/vector.ts';
import type { Network } from '../../network/network.ts';
import { gradient, type UpdateRule, weight } from '../../optimize/updates/rule.ts';

/** Rows' gradients are independent with a mean of 0, so the square of their sum serves for the sum of their squares. */
const BATCH = 32;

const gathering: UpdateRule = {
  state: { squares: add(variable('squares'), square(gradient)) },
  weight,
  rateAt: (rate) => rate,
};

/**
 * Gives the diagonal of the Fisher information in one row, which is that of JᵀH J / σ²: the mean squared gradient of
 * the log-likelihood, for targets that are drawn from the network's own outputs.
 */
export async function informationMeter(network: Network, sample: Dataset, loss: Loss, random: Random) {
  const { rows, outputs: width, errorScales } = sample;
  const y = new Float64Array(sample.y.length);
  const batch = Math.min(BATCH, rows);
  const engine = await wasmEngine({ network, data: { ...sample, y }, loss, rule: gathering, batch });
  return async (weights: Float64Array): Promise<Float64Array> => {
    await engine.setWeights(weights);
    await engine.restoreState();
    const { outputs, losses } = await engine.score(sample);
    if (loss.hasNoiseScale) {
      // A miss of 1 / 2σ gives the squared error the gradient that a miss of σ gives the log-likelihood.
      const miss = 0.5 / Math.sqrt(Math.max(dot(losses, rowShares(sample)) / width, 1e-12));
      for (let at = 0; at < y.length; at++)
        y[at] = outputs[at] + (random.below(2) ? miss : -miss) / (errorScales?.[at] ?? 1);
    } else {
      // The largest logit under Gumbel noise is a draw from the softmax.
      const noisy = outputs.map((logit) => logit - Math.log(-Math.log(random.uniform(0, 1))));
      y.fill(0);
      for (let from = 0; from < y.length; from += width) y[from + argMax(noisy.subarray(from, from + width))] = 1;
    }
    await engine.train({ rows: indices(rows), rate: () => 0 });
    const { steps, values } = await engine.saveState();
    return new Float64Array(values.squares).map((total) => (total * batch) / steps);
  };
}

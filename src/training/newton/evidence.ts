/** Weight decay tuned by the evidence (MacKay 1992): it falls with the noise, so it serves clean data too. */
import { policy } from '../../auto/policy.ts';
import { pick } from '../../core/arrays.ts';
import { totalWeight } from '../../data/dataset.ts';
import type { NetworkObjective } from '../../engine/f64/objective.ts';
import { addScaled } from '../../linalg/vector.ts';
import { type Network, placeLayers, weightCount } from '../../network/network.ts';

/** Each weight's group: one for each input, then one for each layer's weights and one for its biases. */
export function decayGroups(network: Network, perInput = true): Int32Array {
  const groups = new Int32Array(weightCount(network));
  const layers = placeLayers(network).filter(({ units }) => units > 0);
  const inputs = perInput ? layers[0].fanIn : 0;
  layers.forEach(({ offset, units, fanIn }, index) => {
    for (let at = 0; at < units * (fanIn + 1); at++) {
      const input = at % (fanIn + 1);
      groups[offset + at] = index === 0 && input < inputs ? input : inputs + 2 * index + Number(input === fanIn);
    }
  });
  return groups;
}

export interface Evidence {
  /** The decay of each weight that the present fit suggests. */
  readonly decay: Float64Array;
  /** How many weights the data, and not the decay, determines. */
  readonly effectiveWeights: number;
  /** The variance of the noise, or 1 for a loss that has no such scale. */
  readonly noise: number;
  /** What the weights add to the negative log evidence: half the log of the prior's volume over the posterior's. */
  readonly occam: number;
}

const SMALLEST_DECAY = 1e-40;
/** Curvature below this share of the diagonal is rounding. */
const ROUNDING = 1e-14;

/** One fixed-point update, from weights near a minimum of `objective` under `decay`. Only the `free` weights count. */
export function weighEvidence(
  objective: NetworkObjective,
  weights: Float64Array,
  decay: Float64Array,
  groups: Int32Array,
  free?: Int32Array,
): Evidence | undefined {
  const { data } = objective.engine;
  const curvature = objective.curvature(weights, free);
  const shift = addScaled(free ? pick(decay, free) : decay, ROUNDING, curvature.diagonal);
  const factor = curvature.factor(shift);
  if (!factor) return undefined;
  const variances = factor.inverseDiagonal();

  const determined = new Map<number, { weights: number; squares: number }>();
  let [effectiveWeights, occam] = [0, factor.logDeterminant() / 2];
  for (let k = 0; k < shift.length; k++) {
    const i = free ? free[k] : k;
    const share = Math.max(0, 1 - shift[k] * variances[k]);
    const group = determined.get(groups[i]) ?? { ...policy.newton.decayPrior };
    determined.set(groups[i], group);
    group.weights += share;
    group.squares += weights[i] ** 2;
    effectiveWeights += share;
    occam -= Math.log(shift[k]) / 2;
  }
  const rows = totalWeight(data);
  const freedom = Math.max(rows * data.outputs - effectiveWeights, 0.1);
  const { hasNoiseScale } = objective.criterion.loss;
  const noise = hasNoiseScale ? (rows * objective.value(weights)) / freedom : 1;
  // The objective is the negative log-likelihood times this.
  const unit = (hasNoiseScale ? 2 * noise : 1) / rows;
  const next = Float64Array.from(groups, (group) => {
    const { weights: count, squares } = determined.get(group) ?? policy.newton.decayPrior;
    return Math.max((unit * count) / squares, SMALLEST_DECAY);
  });
  return { decay: next, effectiveWeights, noise, occam };
}

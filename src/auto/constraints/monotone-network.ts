/** Networks that are monotone by construction: every path from a feature with a trend to an output has the right sign. */

import type { Monitor } from '../../core/monitor.ts';
import type { Random } from '../../core/random.ts';
import type { Dataset } from '../../data/dataset.ts';
import { shifted } from '../../linalg/curvature.ts';
import { spreadWeights } from '../../network/initialise.ts';
import { type Member, type Network, placeLayers, weightCount } from '../../network/network.ts';
import { decayed } from '../../optimize/decayed.ts';
import { minimise } from '../../optimize/driver.ts';
import { levenbergMarquardt } from '../../optimize/levenberg-marquardt.ts';
import type { CurvedObjective } from '../../optimize/objective.ts';
import { afterSteps, stalled, valueBelow } from '../../optimize/stop-rules.ts';
import { Descender } from '../../training/newton/descend.ts';
import { policy } from '../policy.ts';
import type { Directions } from './directions.ts';

/** A weight that is damped this many times as much as the others does not move. */
const HELD = 1e30;
const [STEEP, ASIDE] = [2, 1e-4];
const TINY = 1e-12;

/** The sign that each weight must have, or 0 where it is free. Every hidden unit rises with the trends. */
function signsOf(network: Network, { features, outputs }: Directions): Float64Array {
  const [signs, layers] = [new Float64Array(weightCount(network)), placeLayers(network)];
  layers.forEach(({ offset, units, fanIn }, layer) => {
    for (let unit = 0; unit < units; unit++)
      for (let at = 0; at < fanIn; at++)
        signs[offset + unit * (fanIn + 1) + at] =
          (layer === 0 ? features[at] : 1) * (layer === layers.length - 1 ? outputs[unit] : 1);
  });
  return signs;
}

/** Weights of one sign add up, so those of later layers start smaller than usual. */
export function monotoneStart(network: Network, directions: Directions, random: Random): Member {
  const [signs, weights] = [signsOf(network, directions), spreadWeights(network, random, 2)];
  for (const [layer, { offset, units, fanIn }] of placeLayers(network).entries())
    for (let at = offset; at < offset + units * (fanIn + 1); at++)
      if (signs[at]) weights[at] = signs[at] * Math.abs(weights[at]) * (layer === 0 ? 1 : 2 / Math.sqrt(fanIn));
  // One wide layer is for sums of curves, so each of its units starts on one feature.
  const [{ units, fanIn }, ...later] = placeLayers(network);
  if (later.length === 1 && units >= 2 * fanIn)
    for (let unit = 0; unit < units; unit++) {
      const own = weights.subarray(unit * (fanIn + 1), (unit + 1) * (fanIn + 1));
      for (let at = 0; at < fanIn; at++) own[at] = at === unit % fanIn ? STEEP * Math.sign(own[at]) : ASIDE * own[at];
      own[fanIn] = STEEP * random.uniform(-1.7, 1.7);
    }
  return { network, weights };
}

export interface MonotonePlan {
  readonly directions: Directions;
  readonly steps: number;
  /** The mean square error at which to stop. */
  readonly wanted: number;
  /** Whether weights of 0 stay 0. */
  readonly keepsZeros?: boolean;
}

/** Levenberg-Marquardt steps that stay inside the signs, by Coleman and Li's scaling and reflection. `square` is the mean square error. */
export async function descendMonotone(
  start: Member,
  data: Dataset,
  plan: MonotonePlan,
  monitor: Monitor,
): Promise<Member & { square: number }> {
  const { network } = start;
  const signs = signsOf(network, plan.directions);
  const isDead = (at: number) => plan.keepsZeros && start.weights[at] === 0;
  const allowed = (weights: Float64Array) =>
    weights.map((weight, at) => (isDead(at) ? 0 : weight * signs[at] < 0 ? -weight : weight));
  const plain = new Descender({ data, loss: 'squared' }, monitor).objectiveOf(start);
  const inner = decayed(
    plain,
    signs.map(() => policy.monotone.decay * plan.wanted),
  );
  const objective: CurvedObjective = {
    ...inner,
    curvature(weights) {
      const gradient = inner.gradient(weights);
      const barrier = weights.map((weight, at) =>
        gradient[at] * signs[at] > 0 ? Math.abs(gradient[at]) / (Math.abs(weight) + TINY) : 0,
      );
      return shifted(inner.curvature(weights), barrier);
    },
  };
  const stiffness = (weights: Float64Array) =>
    weights.map((weight, at) =>
      isDead(at) ? HELD : signs[at] ? 1 + (policy.monotone.smallWeight / (Math.abs(weight) + TINY)) ** 2 : 1,
    );
  const { weights } = await minimise({
    objective,
    optimizer: levenbergMarquardt({ stiffness, refine: allowed }),
    start: allowed(start.weights),
    until: [afterSteps(plan.steps), stalled(0.02, 30), valueBelow(plan.wanted / 2)],
    monitor,
  });
  return { network, weights, square: (2 * plain.value(weights)) / data.outputs };
}

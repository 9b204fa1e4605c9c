/**
 * A guard against wild curves. The loss sees only the rows, so on clean data a network can gain digits there while it
 * leaps between them. Probes in the gaps catch outputs far outside the range of the targets nearby.
 */

import { policy } from '../../auto/policy.ts';
import { indices } from '../../core/arrays.ts';
import type { Dataset } from '../../data/dataset.ts';
import { type Edges, squaredDistance } from '../../data/neighbours.ts';

/** Points between the rows. `y` is the middle of the range allowed at each, and `slack` is half its width. */
export interface Gaps {
  readonly probes: Dataset;
  readonly slack: Float64Array;
}

/** The targets within this many links of a gap give its range. With more inputs, a link reaches less of the space. */
const reachFor = (inputs: number) => (inputs === 1 ? 1 : 4);
/** How far outside that range is still plausible: a share of it, and a share of the target's spread. */
const MARGIN = { ofRange: 0.5, ofSpread: 0.002 };

export function gapsBetween({ x, y, inputs, outputs }: Dataset, edges: Edges): Gaps {
  let [low, high] = [y, y];
  for (let link = 0; link < reachFor(inputs); link++) {
    const [lower, higher] = [low.slice(), high.slice()];
    for (let at = 0; at < edges.length; at++)
      for (let j = 0; j < outputs; j++) {
        const [own, other] = [edges[at] * outputs + j, edges[at ^ 1] * outputs + j];
        lower[own] = Math.min(lower[own], low[other]);
        higher[own] = Math.max(higher[own], high[other]);
      }
    [low, high] = [lower, higher];
  }
  const links = indices(edges.length / 2);
  const steps = (link: number, i: number) => x[edges[2 * link + 1] * inputs + i] - x[edges[2 * link] * inputs + i];
  const lengths = Float64Array.from(links, (link) =>
    Math.sqrt(squaredDistance(x, inputs, edges[2 * link], edges[2 * link + 1])),
  );
  const spacing = lengths.reduce((all, length) => all + length, 0) / policy.search.probes;
  const [points, middles, slack]: number[][] = [[], [], []];
  for (const link of links) {
    const [a, b] = [edges[2 * link], edges[2 * link + 1]];
    const count = Math.min(100, Math.ceil(lengths[link] / spacing) || 0);
    // A gap much wider than those beside it may hide a whole peak, which the targets at its ends do not bound.
    const width = Math.max(1, (lengths[link] * links.length) / (spacing * policy.search.probes));
    for (let probe = 1; probe <= count; probe++) {
      for (let i = 0; i < inputs; i++) points.push(x[a * inputs + i] + (probe / (count + 1)) * steps(link, i));
      for (let j = 0; j < outputs; j++) {
        const least = Math.min(low[a * outputs + j], low[b * outputs + j]);
        const most = Math.max(high[a * outputs + j], high[b * outputs + j]);
        middles.push((least + most) / 2);
        slack.push((0.5 + MARGIN.ofRange * width) * (most - least) + MARGIN.ofSpread * width ** 2);
      }
    }
  }
  const probes = {
    rows: middles.length / outputs,
    inputs,
    outputs,
    x: Float64Array.from(points),
    y: Float64Array.from(middles),
  };
  return { probes, slack: Float64Array.from(slack) };
}

/** The mean square by which outputs at the probes leave their range. It adds to a candidate's loss. */
export function wildness(outputs: Float64Array, { probes, slack }: Gaps): number {
  let total = 0;
  for (let at = 0; at < outputs.length; at++)
    total += Math.max(0, Math.abs(outputs[at] - probes.y[at]) - slack[at]) ** 2;
  return total / Math.max(1, probes.rows);
}

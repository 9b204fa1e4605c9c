/** The smallest network within some bounds: add units until one passes, then drop single weights. */

import { argMax, argMin, indices, largest } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import type { Random } from '../../core/random.ts';
import { evenSample } from '../../core/scattered.ts';
import { losses } from '../../criteria/losses/index.ts';
import { encode } from '../../data/encode.ts';
import { type Encoding, features, outputWidth, viewOf } from '../../data/encoding.ts';
import { norm, scaled } from '../../linalg/vector.ts';
import type { ActivationName } from '../../network/activations.ts';
import { denseNetwork, liveWeights, type Member, weightCount } from '../../network/network.ts';
import { hiddenSizes } from '../../network/units.ts';
import { decayed } from '../../optimize/decayed.ts';
import { levenbergMarquardt } from '../../optimize/levenberg-marquardt.ts';
import { withoutDeadUnits } from '../../pruning/dead-units.ts';
import { WaldPruner } from '../../pruning/wald.ts';
import { Descender, freshStart, givenStart, type Start } from '../../training/newton/descend.ts';
import { newtonWork } from '../../training/newton/work.ts';
import { canSearch } from '../budget.ts';
import { isMonotone } from '../constraints/proof.ts';
import { policy } from '../policy.ts';
import type { Run } from '../run.ts';
import { type Change, reseed } from '../search/reseed.ts';
import { type Bounds, pointsOf, usageOf } from './bounds.ts';
import { convexifyTask } from './worst.ts';

export interface Attempt {
  readonly member: Member;
  /** For each point, the share of its room that the member takes. */
  readonly usage: Float64Array;
  readonly worst: number;
  readonly typical: number;
}

/** A network on its way up. Without weights, it starts from random ones. */
interface Line extends Pick<Member, 'network' | 'plain'> {
  readonly last?: Start;
}

const passes = ({ worst }: Attempt) => worst <= 1;
const closer = (a: Attempt, b: Attempt) => (b.worst < a.worst ? b : a);

export interface Distilling {
  readonly monitor: Monitor;
  readonly random: Random;
  /** The budget, as a multiple of the normal one. */
  readonly effort: number;
  /** Each is tried with one hidden layer and with two. */
  readonly activations: readonly ActivationName[];
  /** The depth and the largest sizes, if they are not free. */
  readonly hidden?: readonly number[];
  /** Whether the inputs may be read without their transforms. */
  readonly mayBePlain?: boolean;
  /** The length of weights that costs as much as an error of the whole room. Without it, the evidence sets the decay. */
  readonly weightLength?: number;
  report?(work: number, loss: number): void;
}

export function distillingOf(run: Run): Distilling {
  const { hidden, activation, log } = run.recipe;
  return {
    monitor: run.context.monitor,
    random: run.random,
    effort: run.effort,
    activations: activation ? [activation, activation] : ['tanh', 'silu'],
    hidden: hidden === undefined ? undefined : [hidden].flat(),
    mayBePlain: log === undefined,
    report: (work, loss) => run.report('Seeking the smallest network', work, { loss }),
  };
}

/** Fits networks to a few of the points, and checks them at all. */
export class Distiller {
  /** Points at which a fit has failed, which every later one sees. */
  private readonly hard = new Set<number>();

  constructor(
    private readonly plan: Distilling,
    private readonly encoding: Encoding,
    private readonly bounds: Bounds,
  ) {}

  /** A problem in which errors count by the share of their points' room. */
  private problemFor(weights: number, plain?: true) {
    const { encoding, bounds } = this;
    const even = evenSample(
      bounds.examples.rows,
      Math.max(policy.smallest.points.fewest, Math.ceil(policy.smallest.points.perWeight * weights)),
    );
    const { examples, room, relative } = pointsOf(bounds, Int32Array.from(new Set([...even, ...this.hard])));
    const rows = encode(viewOf(encoding, { plain }), examples, { relative, raw: true });
    const scales = encoding.output.task === 'regress' ? encoding.output.targets.map(({ scale }) => scale) : [];
    const factors = room.map((own, at) => (rows.errorScales?.[at] ?? scales[at % scales.length]) / own);
    const errorScales = scaled(factors, Math.sqrt(factors.length) / norm(factors) || 0);
    const { weightLength } = this.plan;
    const decay = weightLength && factors.length / (norm(factors) * weightLength) ** 2;
    return { data: { ...rows, errorScales }, loss: losses.squared, decay };
  }

  judged(member: Member): Attempt {
    const usage = usageOf({ encoding: this.encoding, members: [member] }, this.bounds);
    return { member, usage, worst: largest(usage), typical: norm(usage) / Math.sqrt(usage.length) };
  }

  private accepts(attempt: Attempt): boolean {
    return passes(attempt) && isMonotone({ encoding: this.encoding, members: [attempt.member] });
  }

  /** The minimax fit from this member, by exchange: the points that it fails join those that it is fitted to. */
  async levelled(start: Member): Promise<Attempt> {
    let best = this.judged(start);
    for (let round = 0, last = best; round < policy.smallest.points.exchanges && !passes(best); round++) {
      const { usage, member } = last;
      const failed = indices(usage.length).filter((point) => usage[point] > 1);
      // The very worst are neighbours, so the others are spread over a larger set.
      const worst = failed.sort((a, b) => usage[b] - usage[a]).subarray(0, 4 * policy.smallest.points.added);
      if (round > 0)
        for (const at of [0, ...evenSample(worst.length, policy.smallest.points.added)]) this.hard.add(worst[at]);
      else this.hard.add(worst[0]);
      const problem = this.problemFor(member.weights.length, member.plain);
      const job = {
        problem,
        start: { ...givenStart(member.network, member.weights), ...(problem.decay && { decay: [problem.decay] }) },
        work: (this.plan.effort * policy.budget.table) / policy.smallest.parts,
      };
      last = this.judged({ ...member, weights: (await convexifyTask.run(job, this.plan.monitor)).weights });
      best = closer(best, last);
      // More points cannot help a fit that fails many.
      if (last.usage.filter((own) => own > 1).length > usage.length / policy.smallest.failingParts) break;
    }
    return best;
  }

  /** The least-squares fit of a line's first network, or of its last with this change. */
  private async fitted({ network, plain, last }: Line, change?: Change): Promise<Start> {
    const { monitor, random, effort, report } = this.plan;
    const { data, loss, decay } = this.problemFor((1 + policy.smallest.growth) * weightCount(network), plain);
    const descender = new Descender({ data, loss }, monitor);
    const start =
      last && change
        ? { ...last, ...reseed(descender.criterionAt(last), last, change, random) }
        : freshStart(network, random, data.rows);
    const steps = Math.ceil(policy.smallest.steps * Math.sqrt(effort));
    if (decay) {
      const objective = decayed(
        descender.criterionAt(start),
        start.weights.map(() => decay),
      );
      return {
        ...start,
        weights: (await descender.settle(objective, start.weights, steps, levenbergMarquardt())).weights,
      };
    }
    const work = steps * newtonWork(start.network, data);
    const warmUp = last ? undefined : policy.newton.warmUp;
    const fitted = await descender.descend(start, {
      work,
      stall: policy.newton.stall / policy.newton.patience,
      warmUp,
    });
    report?.(descender.work, fitted.loss);
    return fitted;
  }

  private growthOf({ network }: Line): Change {
    const [sizes, most] = [hiddenSizes(network), (layer: number) => this.plan.hidden?.[layer] ?? Infinity];
    // A second layer is half as wide as the first.
    const layer = argMin(sizes.map((size, at) => (size >= most(at) ? Infinity : size * 2 ** at)));
    const add = Math.min(Math.ceil(policy.smallest.growth * sizes[layer]), most(layer) - sizes[layer]);
    return { layer, add: add || 1, remove: add ? 0 : 1 };
  }

  /** A member that passes, without the units of its first layer that it can spare. Growth often overshoots. */
  private async narrowed(given: Member): Promise<Member> {
    let member = given;
    for (let left = policy.smallest.cuts; left > 0 && hiddenSizes(member.network)[0] > 1; left--) {
      const line = { ...member, last: givenStart(member.network, member.weights) };
      const { network, weights } = await this.fitted(line, { layer: 0, add: 0, remove: 1 });
      const next = this.judged({ ...member, network, weights });
      const levelled = next.typical < policy.smallest.promising ? await this.levelled(next.member) : next;
      if (!this.accepts(levelled)) break;
      member = levelled.member;
    }
    return member;
  }

  /** Nothing if no network of up to `mostWeights` passes. With `from`, only that one is grown. */
  async smallest(mostWeights: number, from?: Member): Promise<Member | undefined> {
    const [{ encoding }, { monitor, effort, hidden, activations, mayBePlain }] = [this, this.plan];
    const isBent = mayBePlain && encoding.inputs.some((input) => input.kind === 'number' && input.transform);
    // Transforms suit some networks, and bend the straight ridges that others would find.
    function linesOf(sizes: readonly number[], activation?: ActivationName): Line[] {
      const network = denseNetwork([features(encoding).length, ...sizes, outputWidth(encoding)], activation);
      return isBent ? [{ network }, { network, plain: true }] : [{ network }];
    }
    const narrowest = hidden?.map((size) => Math.min(2, size));
    const shapes = narrowest ? [narrowest, narrowest] : [[2], [2, 2]];
    const firsts = shapes.flatMap((sizes) => activations.flatMap((activation) => linesOf(sizes, activation)));

    const canGrow = from && hiddenSizes(from.network).length > 0;
    const resumed = canGrow && { ...from, last: givenStart(from.network, from.weights) };
    let [lines, least, idle] = [resumed ? [resumed] : linesOf([]), Infinity, 0];
    for (
      let round = resumed ? 1 : 0;
      lines.length > 0 && idle < policy.smallest.patience && !monitor.interruption;
      round++
    ) {
      const tried: (Attempt & { line: Line })[] = [];
      for (const line of lines) {
        const last = await this.fitted(line, this.growthOf(line));
        const { network, weights } = last;
        const member = { network, weights, ...(line.plain && { plain: line.plain }) };
        if (weights.length <= mostWeights) tried.push({ ...this.judged(member), line: { ...line, network, last } });
      }
      tried.sort((a, b) => a.typical - b.typical);
      for (const { usage } of tried.slice(0, 2)) this.hard.add(argMax(usage));
      const hopeful = tried.filter((own, rank) => passes(own) || (rank < 2 && own.typical < policy.smallest.promising));
      for (const { member } of hopeful.sort((a, b) => a.member.weights.length - b.member.weights.length)) {
        const levelled = await this.levelled(member);
        if (this.accepts(levelled)) return from ? levelled.member : this.narrowed(levelled.member);
      }
      const typical = tried[0]?.typical ?? Infinity;
      // Small networks may all miss the same feature, so only larger ones count as idle.
      [least, idle] =
        typical < policy.smallest.gain * least
          ? [typical, 0]
          : [least, idle + Number(round > policy.smallest.patience)];
      const table = { rows: policy.budget.shortRows, inputs: 1, outputs: 1 };
      const going = tried
        .map(({ line }) => line)
        .filter(({ network }) => canSearch(table, network, effort / policy.smallest.parts));
      lines = round === 0 ? firsts : going.slice(0, Math.max(2, Math.ceil(policy.smallest.survivors * tried.length)));
    }
    return undefined;
  }

  /** A member that passes, without the weights that it can spare. */
  async thinned(given: Member, cuts = policy.smallest.cuts): Promise<Member> {
    const { monitor } = this.plan;
    let member = given;
    for (
      let [count, left] = [Math.ceil(liveWeights([given]) / policy.smallest.firstCut), cuts];
      count > 0 && left > 0 && !monitor.interruption;
      left--
    ) {
      const [{ network }, { data, loss }] = [member, this.problemFor(member.weights.length, member.plain)];
      const pruner = new WaldPruner({ network, data, loss, seed: 0, monitor });
      const keep = Math.max(1, liveWeights([member]) - count);
      const cut = await pruner.cut(member.weights, { critical: Infinity, keep });
      const next = await this.levelled({ ...member, weights: cut });
      if (liveWeights([next.member]) < liveWeights([member]) && this.accepts(next)) member = next.member;
      else count = Math.floor(count / 2);
    }
    return { ...member, ...withoutDeadUnits(member) };
  }
}

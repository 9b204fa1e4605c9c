/** The smallest network within some bounds: add units until one passes, then drop single weights. */

import { argMax, indices, largest } from '../../core/arrays.ts';
import { evenSample } from '../../core/scattered.ts';
import { losses } from '../../criteria/losses/index.ts';
import { encode } from '../../data/encode.ts';
import { type Encoding, viewOf } from '../../data/encoding.ts';
import { Splitter } from '../../data/split/splitter.ts';
import { norm, scaled } from '../../linalg/vector.ts';
import { liveWeights, type Member, type Network, weightCount } from '../../network/network.ts';
import { hiddenSizes } from '../../network/units.ts';
import { Descender, freshStart, givenStart, type Start } from '../../training/newton/descend.ts';
import { newtonWork } from '../../training/newton/work.ts';
import { withoutDeadUnits } from '../../training/pruning/dead-units.ts';
import { WaldPruner } from '../../training/pruning/wald.ts';
import { canSearch } from '../budget.ts';
import { mixedNetworks } from '../candidates/searched.ts';
import { isMonotone } from '../constraints/proof.ts';
import { policy } from '../policy.ts';
import type { Run } from '../run.ts';
import { reseed } from '../search/reseed.ts';
import { Study } from '../study.ts';
import { type Bounds, pointsOf, usageOf } from './bounds.ts';
import type { Goal } from './goal.ts';
import { convexified } from './worst.ts';

/** Minimax errors are nearly level, so a least-squares fit that typically takes more of the room than this will fail. */
const PROMISING = 0.7;
/** Growth ends after this many sizes in a row that gain nothing. */
const PATIENCE = 4;
/** A network is fitted to this many points for each weight and then checked at all, of which the worst are added. */
const POINTS = { perWeight: 5, fewest: 120, added: 30, exchanges: 3 };
/** Second-order steps for each network, at normal effort. */
const STEPS = 80;
/** Each round adds this share to a network's width. */
const GROWTH = 0.2;
/** Tries at dropping single weights. */
const MOST_CUTS = 3;

interface Attempt {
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

/** Fits networks to a few of the points, and checks them at all. */
export class Distiller {
  /** Points at which a fit has failed, which every later one sees. */
  private readonly hard = new Set<number>();

  constructor(
    private readonly run: Run,
    private readonly goal: Goal,
    private readonly encoding: Encoding,
    private readonly bounds: Bounds,
  ) {}

  /** A study in which an error of 1 uses up a point's room. */
  private studyFor(weights: number, plain?: true): Study {
    const { run, goal, encoding, bounds } = this;
    const even = evenSample(bounds.examples.rows, Math.max(POINTS.fewest, Math.ceil(POINTS.perWeight * weights)));
    const { examples, room, relative } = pointsOf(bounds, Int32Array.from(new Set([...even, ...this.hard])));
    const rows = encode(viewOf(encoding, { plain }), examples, { relative, raw: true });
    const scales = encoding.output.task === 'regress' ? encoding.output.targets.map(({ scale }) => scale) : [];
    const factors = room.map((own, at) => (rows.errorScales?.[at] ?? scales[at % scales.length]) / own);
    const data = { ...rows, errorScales: scaled(factors, Math.sqrt(factors.length) / norm(factors) || 0) };
    const [splitter, work] = [Splitter.ofRows(data.rows), run.effort * policy.budget.table];
    return new Study(run, { encoding, data, goal, splitter, folds: [], spans: [], work, plain });
  }

  judged(member: Member): Attempt {
    const usage = usageOf({ encoding: this.encoding, members: [member] }, this.bounds);
    return { member, usage, worst: largest(usage), typical: norm(usage) / Math.sqrt(usage.length) };
  }

  /** The minimax fit from this member, by exchange: the points that it fails join those that it is fitted to. */
  async levelled(start: Member): Promise<Attempt> {
    let best = this.judged(start);
    for (let round = 0, last = best; round < POINTS.exchanges && !passes(best); round++) {
      const { usage, member } = last;
      const failed = indices(usage.length).filter((point) => usage[point] > 1);
      // The very worst are neighbours, so the others are spread over a larger set.
      const worst = failed.sort((a, b) => usage[b] - usage[a]).subarray(0, 4 * POINTS.added);
      if (round > 0) for (const at of [0, ...evenSample(worst.length, POINTS.added)]) this.hard.add(worst[at]);
      else this.hard.add(worst[0]);
      const study = this.studyFor(member.weights.length, member.plain);
      const fitted = await convexified(study, study.data, [givenStart(member.network, member.weights)]);
      last = this.judged(study.member(fitted));
      best = closer(best, last);
      // More points cannot help a fit that fails many.
      if (last.usage.filter((own) => own > 1).length > usage.length / 20) break;
    }
    return best;
  }

  /** The least-squares fit of a line's next network: its first, or its last with more units. */
  private async grown({ network, plain, last }: Line, most: readonly number[]): Promise<Start> {
    const { run } = this;
    const { data, loss } = this.studyFor((1 + GROWTH) * weightCount(network), plain);
    const descender = new Descender({ data, loss }, run.context.monitor);
    let start = last ?? freshStart(network, run.random, data.rows);
    const sizes = hiddenSizes(network);
    // A second layer is half as wide as the first.
    const layer = argMax(sizes.map((size, at) => (size >= (most[at] ?? Infinity) ? -Infinity : -size * 2 ** at)));
    if (last) {
      const add = Math.min(Math.ceil(GROWTH * sizes[layer]), (most[layer] ?? Infinity) - sizes[layer]);
      const member = reseed(
        descender.criterionAt(last),
        last,
        { layer, add: add || 1, remove: add ? 0 : 1 },
        run.random,
      );
      start = { ...last, ...member };
    }
    const work = STEPS * Math.sqrt(run.effort) * newtonWork(start.network, data);
    const warmUp = last ? undefined : policy.newton.warmUp;
    const fitted = await descender.descend(start, { work, stall: policy.newton.stall / 3, warmUp });
    run.report('Seeking the smallest network', descender.work, { loss: fitted.loss });
    return fitted;
  }

  /** Nothing if no network of up to `mostWeights` passes. --hidden sets the depth and the largest size. */
  async smallest(mostWeights: number): Promise<Member | undefined> {
    const { run, encoding } = this;
    const { hidden, log } = run.recipe;
    const [study, most] = [this.studyFor(0), [hidden ?? []].flat()];
    const isBent = log === undefined && encoding.inputs.some((input) => input.kind === 'number' && input.transform);
    // Transforms suit some networks, and bend the straight ridges that others would find.
    const linesOf = (networks: Network[]) =>
      networks.flatMap((network): Line[] => (isBent ? [{ network }, { network, plain: true }] : [{ network }]));
    const narrowest = most.map((size) => Math.min(2, size));
    const firsts = linesOf(
      hidden === undefined ? mixedNetworks(study, [2], [2, 2]) : mixedNetworks(study, narrowest, narrowest),
    );

    let [lines, least, idle] = [linesOf([study.network([])]), Infinity, 0];
    for (let round = 0; lines.length > 0 && idle < PATIENCE && !run.interruption; round++) {
      const tried: (Attempt & { line: Line })[] = [];
      for (const line of lines) {
        const last = await this.grown(line, most);
        const { network, weights } = last;
        const member = { network, weights, ...(line.plain && { plain: line.plain }) };
        if (weights.length <= mostWeights) tried.push({ ...this.judged(member), line: { ...line, network, last } });
      }
      tried.sort((a, b) => a.typical - b.typical);
      for (const { usage } of tried.slice(0, 2)) this.hard.add(argMax(usage));
      const hopeful = tried.filter((own, rank) => passes(own) || (rank < 2 && own.typical < PROMISING));
      for (const { member } of hopeful.sort((a, b) => a.member.weights.length - b.member.weights.length)) {
        const levelled = await this.levelled(member);
        const passing = passes(levelled) ? [await this.thinned(levelled.member, MOST_CUTS), levelled.member] : [];
        const found = passing.find((own) => isMonotone({ encoding, members: [own] }));
        if (found) return found;
      }
      const typical = tried[0]?.typical ?? Infinity;
      // Small networks may all miss the same feature, so only larger ones count as idle.
      [least, idle] = typical < 0.85 * least ? [typical, 0] : [least, idle + Number(round > PATIENCE)];
      const table = { rows: policy.split.enoughRows, inputs: 1, outputs: 1 };
      const going = tried.map(({ line }) => line).filter(({ network }) => canSearch(table, network, run.effort / 40));
      lines = round === 0 ? firsts : going.slice(0, Math.max(2, Math.ceil(0.6 * tried.length)));
    }
    return undefined;
  }

  /** A member that passes, without the weights that it can spare. */
  async thinned(given: Member, cuts: number, first = Math.ceil(liveWeights([given]) / 12)): Promise<Member> {
    const { run } = this;
    let member = given;
    for (let [count, left] = [first, cuts]; count > 0 && left > 0 && !run.interruption; left--) {
      const [{ network }, { data, loss }] = [member, this.studyFor(member.weights.length, member.plain)];
      const pruner = new WaldPruner({ network, data, loss: losses[loss], seed: 0, monitor: run.context.monitor });
      const keep = Math.max(1, liveWeights([member]) - count);
      const cut = await pruner.cut(member.weights, { critical: Infinity, keep });
      const next = await this.levelled({ ...member, weights: cut });
      if (passes(next) && liveWeights([next.member]) < liveWeights([member])) member = next.member;
      else count = Math.floor(count / 2);
    }
    return { ...member, ...withoutDeadUnits(member) };
  }
}

/** The smallest network within some bounds: grow until one passes, narrow the gap by halving, drop single weights. */

import { indices, largest } from '../../core/arrays.ts';
import { evenSample } from '../../core/scattered.ts';
import { losses } from '../../criteria/losses/index.ts';
import { encode } from '../../data/encode.ts';
import { type Encoding, viewOf } from '../../data/encoding.ts';
import { Splitter } from '../../data/split/splitter.ts';
import { norm, scaled } from '../../linalg/vector.ts';
import { liveWeights, type Member, weightCount } from '../../network/network.ts';
import { givenStart } from '../../training/newton/descend.ts';
import { withoutDeadUnits } from '../../training/pruning/dead-units.ts';
import { WaldPruner } from '../../training/pruning/wald.ts';
import { canSearch, searchStepWork } from '../budget.ts';
import { chainsOf, mixedNetworks, type Shapes } from '../candidates/searched.ts';
import { policy } from '../policy.ts';
import type { Run } from '../run.ts';
import { search } from '../search/search.ts';
import { Study } from '../study.ts';
import { type Bounds, pointsOf, usageOf } from './bounds.ts';
import type { Goal } from './goal.ts';
import { convexified } from './worst.ts';

/** The minimax fit is seldom more than this many times closer than the least-squares one. */
const MOST_GAIN = 5;
/** Growth ends after this many sizes in a row that gain nothing. */
const PATIENCE = 3;
/** A network is fitted to this many points for each weight and then checked at all, of which the worst are added. */
const POINTS = { perWeight: 6, fewest: 150, added: 30, exchanges: 3 };
/** Second-order steps for each size, over all chains, at normal effort. */
const STEPS = 400;
/** Tries at dropping single weights. */
const MOST_CUTS = 4;

interface Attempt {
  readonly member: Member;
  /** For each point, the share of its room that the member takes. */
  readonly usage: Float64Array;
  readonly worst: number;
}

const passes = ({ worst }: Attempt) => worst <= 1;
const closer = (a: Attempt, b: Attempt) => (b.worst < a.worst ? b : a);

/** Shapes with about as many weights as one layer of `width` units. --hidden sets the depth and the largest size. */
function shapesOf(study: Study, width: number): Shapes {
  const { hidden } = study.run.recipe;
  const most = hidden === undefined ? undefined : [hidden].flat();
  if (width === 0) return { networks: [study.network([])] };
  if (most) {
    const sizes = most.map((size) => Math.ceil((size * width) / Math.max(...most)));
    return { networks: mixedNetworks(study, sizes, sizes) };
  }
  const sizeOf = (sizes: number[]) => weightCount(study.network(sizes));
  const deep = Array.from({ length: width }, (_, less) => [width - less, Math.ceil((width - less) / 2)]);
  const alike = deep.find((sizes) => width >= 4 && sizeOf(sizes) <= sizeOf([width]));
  return { networks: mixedNetworks(study, [width], alike ?? [width]) };
}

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
    const even = evenSample(bounds.examples.rows, Math.max(POINTS.fewest, POINTS.perWeight * weights));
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
    return { member, usage, worst: largest(usage) };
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

  private async searched(width: number, plain?: true): Promise<Attempt> {
    const shapes = shapesOf(this.studyFor(0, plain), width);
    const [{ run }, [network]] = [this, shapes.networks];
    const study = this.studyFor(weightCount(network), plain);
    const { best } = await search(study, {
      data: study.data,
      chains: chainsOf(study, shapes),
      work: (width === 0 ? 10 : STEPS * Math.max(0.5, run.effort)) * searchStepWork(network, study.data),
      descendOnly: width === 0,
      random: run.random,
    });
    const found = this.judged(study.member(best));
    const typical = norm(found.usage) / Math.sqrt(found.usage.length);
    return typical > 1 && found.worst > MOST_GAIN / 2 ? found : this.levelled(found.member);
  }

  /** Nothing if no network of up to `mostWeights` passes. */
  async smallest(mostWeights: number): Promise<Member | undefined> {
    const { run, encoding } = this;
    const isBent = encoding.inputs.some((input) => input.kind === 'number' && input.transform);
    let views: (true | undefined)[] = isBent && run.recipe.log === undefined ? [undefined, true] : [undefined];
    const attempt = async (width: number) => {
      const found: Attempt[] = [];
      for (const plain of views) if (!found.some(passes)) found.push(await this.searched(width, plain));
      const best = found.reduce(closer);
      // Transforms suit some networks, and bend the straight ridges that others would find. Small ones show which.
      if (width >= 4 || (width > 0 && found.some(({ worst }) => worst > MOST_GAIN * best.worst)))
        views = [best.member.plain];
      return best;
    };

    const widest = run.recipe.hidden === undefined ? Infinity : Math.max(...[run.recipe.hidden].flat());
    let [failed, width, idle] = [-1, 0, 0];
    let best = await attempt(0);
    while (!passes(best) && width < widest && idle < PATIENCE && !run.interruption) {
      [failed, width] = [width, Math.min(widest, Math.max(width + 2, Math.round(1.5 * width)))];
      const [network] = shapesOf(this.studyFor(0), width).networks;
      const size = weightCount(network);
      const table = { rows: Math.max(policy.split.enoughRows, POINTS.perWeight * size), inputs: 1, outputs: 1 };
      if (!canSearch(table, network, run.effort / 8) || size > mostWeights) break;
      const next = await attempt(width);
      // Small networks may all miss the same feature, so only larger ones count as idle.
      idle = next.worst < 0.8 * best.worst ? 0 : idle + Number(width > policy.search.firstWidth);
      best = closer(best, next);
    }
    if (!passes(best)) return undefined;
    while (width - failed > Math.max(1, width / 6) && !run.interruption) {
      const middle = Math.floor((failed + width) / 2);
      const next = await attempt(middle);
      if (passes(next)) [best, width] = [next, middle];
      else failed = middle;
    }
    return this.thinned(best.member, MOST_CUTS);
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

/** The smallest network whose errors are all within 1: grow until one passes, narrow the gap by halving, drop single weights. */

import { losses } from '../../criteria/losses/index.ts';
import { liveWeights, type Member, weightCount } from '../../network/network.ts';
import { givenStart } from '../../training/newton/descend.ts';
import { withoutDeadUnits } from '../../training/pruning/dead-units.ts';
import { WaldPruner } from '../../training/pruning/wald.ts';
import { canSearch } from '../budget.ts';
import { chainsOf, mixedNetworks, type Shapes, searchWork } from '../candidates/searched.ts';
import { policy } from '../policy.ts';
import { search } from '../search/search.ts';
import type { Study } from '../study.ts';
import { convexified } from './worst.ts';

/** The minimax fit is seldom more than this many times closer than the least-squares one. */
const MOST_GAIN = 8;
/** A width that comes this near may pass from other starts. */
const NEAR_MISS = 2;
/** Growth ends after this many sizes in a row that gain nothing. */
const PATIENCE = 3;

interface Attempt {
  readonly study: Study;
  readonly member: Member;
  readonly worst: number;
}

/** Shapes with about as many weights as one layer of `width` units. --hidden sets the depth and the largest size. */
function shapesOf(study: Study, width: number): Shapes {
  const { hidden } = study.run.recipe;
  const most = hidden === undefined ? undefined : [hidden].flat();
  if (width === 0) return { networks: [study.network([])] };
  if (most) return { networks: [study.network(most.map((size) => Math.ceil((size * width) / Math.max(...most))))] };
  const sizeOf = (sizes: number[]) => weightCount(study.network(sizes));
  const deep = Array.from({ length: width }, (_, less) => [width - less, Math.ceil((width - less) / 2)]);
  return {
    networks: mixedNetworks(
      study,
      [width],
      deep.find((sizes) => width >= 4 && sizeOf(sizes) <= sizeOf([width])) ?? [width],
    ),
  };
}

const passes = ({ worst }: Attempt) => worst <= 1;
const closer = (a: Attempt, b: Attempt) => (b.worst < a.worst ? b : a);

/** `worstOf` measures a model's member on more points than the study has. Nothing if no network passes. */
export async function smallestWithin(
  whole: Study,
  worstOf: (member: Member) => number,
  mostWeights: number,
): Promise<Member | undefined> {
  const { run } = whole;
  const judged = (study: Study, member: Member): Attempt => ({ study, member, worst: worstOf(study.member(member)) });

  async function searchOnce(study: Study, width: number): Promise<Attempt> {
    const [{ data }, shapes] = [study, shapesOf(study, width)];
    const work = searchWork(study, shapes) / (width === 0 ? 100 : 8);
    const found = await search(study, {
      data,
      chains: chainsOf(study, shapes),
      work,
      descendOnly: width === 0,
      random: run.random,
    });
    const plain = judged(study, found.best);
    return plain.worst > MOST_GAIN
      ? plain
      : closer(
          plain,
          judged(
            study,
            await convexified(
              study,
              data,
              found.chains.map(({ best }) => best),
            ),
          ),
        );
  }

  async function attempt(width: number): Promise<Attempt> {
    let found = await searchOnce(whole, width);
    const plain = whole.withoutTransforms();
    if (plain && !passes(found)) found = closer(found, await searchOnce(plain, width));
    return width > 0 && !passes(found) && found.worst < NEAR_MISS
      ? closer(found, await searchOnce(found.study, width))
      : found;
  }

  const widest = run.recipe.hidden === undefined ? Infinity : Math.max(...[run.recipe.hidden].flat());
  let [failed, width, idle] = [-1, 0, 0];
  let best = await attempt(0);
  while (!passes(best) && width < widest && idle < PATIENCE && !run.interruption) {
    [failed, width] = [width, Math.min(widest, Math.max(width + 2, Math.round(1.5 * width)))];
    const [network] = shapesOf(whole, width).networks;
    if (!canSearch(whole.data, network, run.effort) || weightCount(network) > mostWeights) break;
    const next = await attempt(width);
    // Small networks may all miss the same feature, so only larger ones count as idle.
    idle = next.worst < 0.9 * best.worst ? 0 : idle + Number(width > policy.search.firstWidth);
    best = closer(best, next);
  }
  if (!passes(best)) return undefined;
  while (width - failed > Math.max(1, width / 10) && !run.interruption) {
    const middle = Math.floor((failed + width) / 2);
    const next = await attempt(middle);
    if (passes(next)) [best, width] = [next, middle];
    else failed = middle;
  }

  const {
    study,
    member: { network },
  } = best;
  const pruner = new WaldPruner({
    network,
    data: study.data,
    loss: losses[study.loss],
    seed: 0,
    monitor: run.context.monitor,
  });
  for (let count = Math.ceil(weightCount(network) / 16); count > 0 && !run.interruption; ) {
    const keep = liveWeights([best.member]) - count;
    const weights =
      keep > 0 ? await pruner.cut(best.member.weights, { critical: Infinity, keep }) : best.member.weights;
    const next = judged(study, await convexified(study, study.data, [givenStart(network, weights)]));
    if (passes(next) && liveWeights([next.member]) < liveWeights([best.member])) best = next;
    else count = Math.floor(count / 2);
  }
  return study.member(withoutDeadUnits(best.member));
}

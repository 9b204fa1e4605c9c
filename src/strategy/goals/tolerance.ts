/** The smallest network within a bound: grow until one passes, narrow the gap by halving, then drop single weights. */

import { argMax, indices, nonZero, pick } from '../../core/arrays.ts';
import { counted, figure } from '../../core/words.ts';
import { type Dataset, subset } from '../../data/dataset.ts';
import { Cholesky } from '../../linalg/cholesky.ts';
import { addScaled } from '../../linalg/vector.ts';
import type { ActivationName } from '../../network/activations.ts';
import { liveWeights, type Member, weightCount } from '../../network/network.ts';
import { sharedActivation, sideBySide } from '../../network/side-by-side.ts';
import { clearDeadUnits } from '../../training/pruning/dead-units.ts';
import { Surgeon } from '../../training/pruning/surgeon.ts';
import { canSearch, searchRows } from '../budget.ts';
import { sampleOf } from '../folds.ts';
import { heldOutBy, worstError } from '../measures.ts';
import { Descender, decayOf, type Start } from '../search/descend.ts';
import { search } from '../search/search.ts';
import { chainsOf, mixedNetworks, requireSearch, type Shapes, searchWork } from '../single.ts';
import type { Fitted, Study } from '../study.ts';
import { targetParts } from '../targets.ts';
import { convexified } from './worst.ts';

/** The minimax fit is seldom more than this many times closer than the least-squares one. */
const MOST_GAIN = 8;
/** A width that comes within this many times the bound may pass from other starts. */
const NEAR_MISS = 4;
const RETRIES = 2;
const MOST_PRUNING_TRIALS = 10;
/** Growth ends after this many sizes in a row that gain nothing. */
const PATIENCE = 3;

interface Attempt {
  readonly member: Start;
  /** Over all rows, held back or not. */
  readonly worst: number;
}

/** Shapes with about as many weights as one layer of `width` units. --hidden sets the depth and the largest size. */
function shapesOf(study: Study, width: number, only?: ActivationName): Shapes {
  const most = study.recipe.hidden === undefined ? undefined : [study.recipe.hidden].flat();
  if (width === 0) return { networks: [study.network([])] };
  if (most) return { networks: [study.network(most.map((size) => Math.ceil((size * width) / Math.max(...most))))] };
  const sizeOf = (hidden: number[]) => weightCount(study.network(hidden));
  const deep = Array.from({ length: width }, (_, less) => [width - less, Math.ceil((width - less) / 2)]);
  const fitting = deep.find((hidden) => width >= 4 && sizeOf(hidden) <= sizeOf([width]));
  return { networks: mixedNetworks(study, [width], fitting ?? [width], only) };
}

/** Removes the `count` weights whose Wald statistic is lowest, each with the Optimal Brain Surgeon's correction. */
function withoutWeakest(study: Study, data: Dataset, member: Start, count: number): Start | undefined {
  const weights = member.weights.slice();
  const [problem, free] = [{ data, loss: study.loss }, nonZero(weights)];
  const curvature = new Descender(problem, study.context.monitor).objectiveOf(member).curvature(weights, free);
  const shift = addScaled(pick(decayOf(member, problem), free), 1e-13, curvature.diagonal);
  const covariance = Cholesky.of(curvature.whole(), shift)?.inverse();
  if (!covariance || free.length <= count) return undefined;
  const surgeon = new Surgeon(pick(weights, free), covariance);
  for (let removed = 0; removed < count; removed++) surgeon.remove(argMax(surgeon.statistics().map((z) => -z)));
  for (const [at, i] of free.entries()) weights[i] = surgeon.weights[at];
  return { ...member, weights: clearDeadUnits({ ...member, weights }) };
}

/** The smallest network that passes or else the closest, as found without the held-back rows, and after they joined. */
interface Sized {
  readonly checked: Member;
  readonly final: Member;
}

async function smallestWithin(study: Study, bound: number, only?: ActivationName): Promise<Sized> {
  const { data, folds } = study;
  const rest = folds[0]?.rest ?? indices(data.rows);
  const training = subset(data, rest);
  const judged = (member: Start): Attempt => ({ member, worst: worstError(member, data) });
  const passes = ({ worst }: Attempt) => worst <= bound;
  const closer = (a: Attempt, b: Attempt) => (b.worst < a.worst ? b : a);

  async function searchOnce(width: number): Promise<Attempt> {
    const shapes = shapesOf(study, width, only);
    const sample = sampleOf(data, rest, searchRows(shapes.networks[0]), study.random);
    const plan = { data: sample, chains: chainsOf(study, shapes), ahead: study.work, descendOnly: width === 0 };
    const found = await search(study, { ...plan, work: searchWork(study, shapes) / (width === 0 ? 50 : 4) });
    const plain = judged(found.best);
    if (plain.worst > MOST_GAIN * bound) return plain;
    return closer(
      plain,
      judged(
        await convexified(
          study,
          training,
          found.chains.map(({ best }) => best),
        ),
      ),
    );
  }

  async function attempt(width: number): Promise<Attempt> {
    let found = await searchOnce(width);
    for (let again = 0; again < RETRIES && width > 0 && !passes(found) && found.worst < NEAR_MISS * bound; again++)
      found = closer(found, await searchOnce(width));
    return found;
  }

  const widest = study.recipe.hidden === undefined ? Infinity : Math.max(...[study.recipe.hidden].flat());
  let [failed, width, idle] = [-1, 0, 0];
  let best = await attempt(0);
  while (!passes(best) && width < widest && idle < PATIENCE && !study.interruption) {
    [failed, width] = [width, Math.min(widest, Math.max(width + 2, Math.round(1.5 * width)))];
    if (!canSearch(study.data, shapesOf(study, width).networks[0], study.effort)) break;
    const next = await attempt(width);
    // Small networks may all miss the same feature, so only larger ones count as idle.
    idle = next.worst < 0.9 * best.worst ? 0 : idle + Number(width > 6);
    best = closer(best, next);
  }
  while (passes(best) && width - failed > Math.max(1, width / 10) && !study.interruption) {
    const middle = Math.floor((failed + width) / 2);
    const next = await attempt(middle);
    if (passes(next)) [best, width] = [next, middle];
    else failed = middle;
  }
  let count = Math.ceil(best.member.weights.length / 16);
  for (let trial = 0; passes(best) && count > 0 && trial < MOST_PRUNING_TRIALS && !study.interruption; trial++) {
    const pruned = withoutWeakest(study, training, best.member, count);
    const next = pruned && judged(await convexified(study, training, [pruned]));
    if (next && passes(next)) best = next;
    else count = Math.floor(count / 2);
  }

  return { checked: best.member, final: closer(best, judged(await convexified(study, data, [best.member]))).member };
}

/** With units of its own for each target, which is larger, and reaches further. */
async function apartWithin(parts: readonly Study[], bound: number): Promise<Sized> {
  const found: Sized[] = [];
  for (const part of parts)
    found.push(await smallestWithin(part, bound, sharedActivation(found.map(({ final }) => final))));
  return {
    checked: sideBySide(found.map(({ checked }) => checked)),
    final: sideBySide(found.map(({ final }) => final)),
  };
}

/** `bound` is in the units of the dataset's errors, of which one is `unit` of the user's. */
export async function fitWithin(study: Study, bound: number, unit: number): Promise<Fitted> {
  const { data, folds } = study;
  requireSearch(study, study.network([]), '--tolerance');
  let found = await smallestWithin(study, bound);
  const parts = study.recipe.hidden === undefined ? targetParts(study) : [study];
  if (worstError(found.checked, data) > bound && parts.length > 1 && !study.interruption) {
    const apart = await apartWithin(parts, bound);
    if (worstError(apart.checked, data) < worstError(found.checked, data)) found = apart;
  }
  const { checked, final: member } = found;
  const [worstChecked, worst] = [checked, member].map((own) => worstError(own, data));
  const said = (error: number) => figure(error * unit);
  const size = counted(liveWeights([member]), 'weight');
  const shortfall =
    worst <= bound
      ? `worst error ${said(worst)} is within the tolerance ${said(bound)}, but on rows held back it was ${said(worstChecked)}, so it may not hold between the rows. Add rows, or allow more.`
      : `the best worst error found, ${said(worst)} (${size}), is above the tolerance ${said(bound)}. Allow more, or try --effort thorough.`;
  const stop =
    worstChecked <= bound
      ? {
          code: 'tolerance-met' as const,
          message: `worst error ${said(worst)} is within the tolerance ${said(bound)} (${size}).`,
        }
      : { code: 'tolerance-not-met' as const, message: shortfall };
  const heldOut = folds[0] && heldOutBy(checked, data, folds[0].held);
  const notes = folds[0] ? ['The held-back rows also decided the size, so their error is slightly optimistic.'] : [];
  return { members: [member], stop: study.interruption ?? stop, notes, heldOut };
}

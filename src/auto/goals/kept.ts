/** Pruning that keeps what a model was fitted for. */

import { indices, largest } from '../../core/arrays.ts';
import { evenSample } from '../../core/scattered.ts';
import type { Stop } from '../../core/stop.ts';
import { counted, figure, percent } from '../../core/words.ts';
import type { Dataset } from '../../data/dataset.ts';
import type { Examples } from '../../data/encode.ts';
import type { ModelData } from '../../model/model.ts';
import { denseLayers, liveWeights, type Member } from '../../network/network.ts';
import { isLarge } from '../../pruning/pruners.ts';
import { givenStart } from '../../training/newton/descend.ts';
import { workFor } from '../budget.ts';
import { inputsAround, taught } from '../distil/teacher.ts';
import type { Outcome } from '../outcome.ts';
import { policy } from '../policy.ts';
import type { Run } from '../run.ts';
import { atRows, errorsOf, pointsOf, together, usageOf } from './bounds.ts';
import { roomOf } from './margin.ts';
import { Distiller, distillingOf } from './smallest.ts';
import { cautious } from './tolerance.ts';
import { convexifyTask } from './worst.ts';

export type Pruned = Pick<Outcome, 'members' | 'stop' | 'margin' | 'teacher'>;

const isLevellable = (member: Member) => denseLayers(member.network) && !isLarge(member);

/** After pruning, which retrains for the average error: each network's minimax fit. */
export async function forWorst(run: Run, members: readonly Member[], rowsFor: (member: Member) => Dataset) {
  const networks = members.filter(isLevellable);
  const jobs = networks.map((member) => ({
    problem: { data: rowsFor(member), loss: 'squared' as const },
    start: givenStart(member.network, member.weights),
    work: workFor(rowsFor(member)) / 4,
  }));
  const levelled = await run.context.pool.map(convexifyTask, jobs);
  return members.map((member) => ({
    ...member,
    weights: levelled[networks.indexOf(member)]?.weights ?? member.weights,
  }));
}

/**
 * Prunes a model that met its tolerance as far as that allows, or as far as `isAsked` for. `prune` retrains on the
 * examples that it is given, and keeps a share of the weights if it is told to.
 */
export async function prunedWithin(
  run: Run,
  model: ModelData,
  examples: Examples,
  isAsked: boolean,
  prune: (examples: Examples, keep?: number) => Promise<Pruned>,
): Promise<Pruned> {
  const { tolerance = Infinity, relative, split } = run.recipe;
  const { encoding, members: given, margin, teacher = given } = model;
  const inputs = inputsAround(
    { encoding, examples },
    split === 'rows' ? 0 : policy.tolerance.pointsBetween,
    run.random,
  );
  const points = taught({ encoding, members: teacher }, inputs);
  const left = margin && roomOf(encoding, margin)(inputs, points.rows);
  // A margin is the least room of a neighbourhood, which the model may rightly exceed here and there.
  const room = errorsOf(model, { examples: points, relative }).map((taken, at) =>
    Math.max(taken, cautious(left?.[at] ?? tolerance, tolerance)),
  );
  const all = atRows(examples, tolerance, relative);
  // A robust fit met the tolerance without its outliers.
  const usage = run.recipe.goal === 'robust' ? usageOf(model, all) : undefined;
  const rows = usage
    ? pointsOf(
        all,
        indices(examples.rows).filter((row) => usage[row] <= 1),
      )
    : all;
  const bounds = together([rows, { examples: points, room, relative }]);
  const passes = (members: readonly Member[]) => largest(usageOf({ encoding, members }, bounds)) <= 1;
  const distiller = new Distiller(distillingOf(run), encoding, bounds);
  const isOneNetwork = given.length === 1 && !given[0].mix && isLevellable(given[0]);
  async function cut(keep?: number): Promise<readonly Member[]> {
    const { members } = await prune(
      pointsOf(bounds, evenSample(bounds.examples.rows, policy.tolerance.retrainedPoints)).examples,
      keep,
    );
    return isOneNetwork ? [(await distiller.levelled(members[0])).member] : members;
  }

  let members = given;
  if (isAsked) members = await cut();
  else if (isOneNetwork)
    members = [await distiller.thinned((await distiller.levelled(given[0])).member, policy.tolerance.pruningCuts)];
  else
    for (let [low, high, round] = [0, 1, 0]; round < policy.tolerance.halvings && !run.interruption; round++) {
      const next = await cut((low + high) / 2);
      if (passes(next)) [members, high] = [next, (low + high) / 2];
      else low = (low + high) / 2;
    }

  const show = relative ? percent : figure;
  const removed = `removed ${liveWeights(given) - liveWeights(members)} of ${counted(liveWeights(given), 'weight')}`;
  const worst = `The worst error at the rows is ${show(largest(errorsOf({ encoding, members }, rows)))}.`;
  const isMet = passes(members);
  const stop: Stop = isMet
    ? { code: 'tolerance-met', message: `${removed}, and the tolerance ${show(tolerance)} still holds. ${worst}` }
    : {
        code: 'tolerance-not-met',
        message: `${removed}, and the tolerance ${show(tolerance)} does not hold at these rows or between them. ${worst}`,
      };
  return { members, stop: run.interruption ?? stop, ...(isMet && margin && { margin, teacher }) };
}

/** The average of several networks, of the families that a survey chose, trained anew on every row. */
import { sum } from '../../core/arrays.ts';
import { counted } from '../../core/words.ts';
import type { Member } from '../../network/network.ts';
import type { Fitted, Study } from '../study.ts';
import { type Family, memberTask } from './member.ts';
import { blend, isLinear, type Survey } from './survey.ts';

const MOST_MEMBERS = 12;

/** Trains one member of each family on every row. After an interruption it gives nothing. */
export async function trainMembers(study: Study, families: readonly Family[]): Promise<Member[] | undefined> {
  const problem = { data: study.data, loss: study.loss };
  const inputs = families.map((family) => ({ problem, family, seed: study.random.seed() }));
  let ahead = sum(families.map(({ work }) => work));
  const trained = await study.context.pool.map(memberTask, inputs, (member, index) => {
    ahead -= families[index].work;
    study.report('Training on every row', families[index].work, ahead, member);
  });
  study.record(trained[0]?.history.map((point, at) => (at === 0 ? { ...point, event: 'restart' } : point)) ?? []);
  return study.interruption ? undefined : trained.flatMap((member) => member ?? []);
}

export async function fitCommittee(study: Study, found: Survey, mostMembers = MOST_MEMBERS): Promise<Fitted> {
  const affordable = Math.floor((study.work - study.spent) / found.entrants[0].members[0].work / 2) * 2;
  const { seats, heldOut } = blend(study, found, Math.min(mostMembers, Math.max(2, affordable)));
  const chosen = [...new Set(seats)];
  const families = seats.map(({ family }) => family);
  const linear = families.every(isLinear);
  const surveyed = chosen.map(({ members }) => members[0]);
  const fresh = await trainMembers(
    study,
    families.toSorted((a, b) => b.work - a.work),
  );
  // With a single fold, the survey's members saw nearly every row, and were too dear to throw away.
  const reused = study.folds.length === 1 && mostMembers > 1 && !linear ? surveyed : [];
  const members = fresh ? [...fresh, ...reused] : surveyed.slice(0, mostMembers);
  const kinds = chosen.map(({ family }) => family.name).join('; ');
  const message = `the ${counted(members.length, 'network')} that the budget allows ${members.length > 1 ? 'are' : 'is'} trained.`;
  return {
    members,
    stop:
      study.interruption ??
      (linear ? { code: 'converged', message: 'no network beats a linear fit.' } : { code: 'budget', message }),
    notes: [`Chosen by their error on held-back rows: ${kinds}.`],
    heldOut,
  };
}

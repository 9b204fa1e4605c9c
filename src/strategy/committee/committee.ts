/** The average of several networks, of the families that a survey chose, trained anew on every row. */
import { sum } from '../../core/arrays.ts';
import { counted } from '../../core/words.ts';
import { subset } from '../../data/dataset.ts';
import { softmax } from '../../data/decode.ts';
import type { Member } from '../../network/network.ts';
import { rowLosses } from '../measures.ts';
import type { Fitted, Study } from '../study.ts';
import { FEWEST_ROWS_FOR_BATCHES } from './families.ts';
import { type Family, memberTask } from './member.ts';
import { blend, isLinear, type Survey } from './survey.ts';

const MOST_MEMBERS = 12;

/** The share of the loss that too few members may leave. */
const NEGLIGIBLE = 0.004;

/**
 * An average of n members keeps an nth of their variance, which on a large table the best two families' difference
 * bounds. The members of a small table hardly differ, since their decay is strong.
 */
function usefulMembers(study: Study, { entrants: [best, second], rows }: Survey): number {
  if (study.data.rows < FEWEST_ROWS_FOR_BATCHES) return MOST_MEMBERS / 2;
  if (!second || study.folds.length > 1) return Infinity;
  const held = subset(study.data, rows);
  const [own, other] = [best, second].map(({ members }) => members[0].heldOutputs as Float64Array);
  const y = study.loss === 'cross-entropy' ? softmax(other, held.outputs) : other;
  const variance = sum(rowLosses(study, own, { ...held, y })) / 2;
  return 2 * Math.ceil(variance / sum(rowLosses(study, own, held)) / NEGLIGIBLE / 2) || Infinity;
}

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
  const { seats, heldOut } = blend(
    study,
    found,
    Math.min(mostMembers, Math.max(2, Math.min(affordable, usefulMembers(study, found)))),
  );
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

/** Decides between one closely searched network, which suits clean data, and a committee, which suits noisy data. */

import { subset } from '../data/dataset.ts';
import { liveWeights } from '../network/network.ts';
import { canSearch, SLACK } from './budget.ts';
import { fitCommittee, trainMembers } from './committee/committee.ts';
import { familyFrom, familyOfShape, freeFamilies, linearFamily } from './committee/families.ts';
import { blend, isLinear, type Survey, survey } from './committee/survey.ts';
import { convexified } from './goals/worst.ts';
import { CLEAN, canGrow, firstFoldError, type Growth, grow } from './grow.ts';
import { narrow } from './inputs/narrow.ts';
import { gainOf, onFirstFold, rowLosses } from './measures.ts';
import { separated } from './separate.ts';
import { fitSingle, type Shapes, startingShapes } from './single.ts';
import type { Fitted, Study } from './study.ts';

/** The searched network must beat the committee by this factor, since one fold is a noisy judge. */
const clearLead = (heldRows: number) => Math.min(0.8, Math.exp(-3.5 / Math.sqrt(heldRows)));
/** With so many target values to a weight, chance adds only a twentieth of the noise to a network's error. */
const VALUES_PER_WEIGHT = 20;

/** The share of the budget beyond which the fewest steps of a search are dear. */
const DEAR = 0.7;
/** A mean error, as a share of the target's spread, or an error rate. */
const NOISY = 0.06;

const unfinished = (study: Study, members = [study.constantModel()]): Fitted => ({
  members,
  stop: study.interruption ?? { code: 'budget', message: 'the budget is spent.' },
  notes: [],
});

/** Networks that the search did not make reach the minimax fit this way. */
async function withGoal(study: Study, fitted: Fitted): Promise<Fitted> {
  if (study.recipe.goal !== 'worst' || study.interruption) return fitted;
  const members = [];
  for (const member of fitted.members) members.push(await convexified(study, study.data, [{ ...member, decay: [0] }]));
  const note = 'The held-out error was measured before the worst error was lowered.';
  return { ...fitted, members, notes: fitted.heldOut ? [...fitted.notes, note] : fitted.notes };
}

/** For shapes and tables that are too large for second-order steps. */
async function fitWithoutSearch(study: Study): Promise<Fitted> {
  const { hidden, goal } = study.recipe;
  const families =
    hidden === undefined ? [linearFamily(study), ...freeFamilies(study)] : [familyOfShape(study, [hidden].flat())];
  if (study.folds.length === 0)
    return withGoal(study, unfinished(study, await trainMembers(study, families.slice(0, 1))));
  const found = await survey(study, families);
  const most = hidden === undefined && goal !== 'worst' ? undefined : 1;
  return found ? withGoal(study, await fitCommittee(study, found, most)) : unfinished(study);
}

/** The outputs of the survey's best mix on the first fold. */
const firstFoldMix = (study: Study, found: Survey) => onFirstFold(study, blend(study, found, 4).heldOut);

/**
 * Whether a small network has left only noise. An average of others like it would then gain little, so only wide
 * networks, which find what a small one misses, are tried against it.
 */
async function isSmallEnough(study: Study, { member, outputs, trials }: Growth): Promise<boolean> {
  const isSettled = trials.every(({ found }) => found.stop.code === 'noise-floor');
  if (!isSettled || liveWeights([member]) * VALUES_PER_WEIGHT > study.data.y.length) return false;
  const wide = freeFamilies(study).filter(({ solver }) => solver === 'batches');
  const found = await survey(study, [linearFamily(study), ...wide.slice(0, 2)], () => true);
  if (!found) return false;
  const held = subset(study.data, study.folds[0].held);
  const lead = (rival: Float64Array) => gainOf(rowLosses(study, outputs, held), rowLosses(study, rival, held)).errors;
  const linear = found.entrants.find(({ family }) => isLinear(family))?.members[0].heldOutputs;
  return lead(firstFoldMix(study, found)) > -1 && linear !== undefined && lead(linear) > 1;
}

/** With no shape given, and the inputs chosen. */
async function fitFreely(study: Study, growth?: Growth): Promise<Fitted> {
  async function grown(reason: string): Promise<Fitted> {
    const fitted = await grow(study, growth);
    return { ...fitted, notes: [`One network was grown to size, since ${reason}.`, ...fitted.notes] };
  }
  if (!canGrow(study)) return fitWithoutSearch(study);
  if (!growth) return grown('there are too few rows to compare kinds');
  if (study.recipe.goal === 'worst') return grown('an average of several would not be a minimax fit');
  if (!study.classifies && growth.error < CLEAN) return grown('the data looks clean');
  if (await isSmallEnough(study, growth)) return grown('it left only noise, and wide networks did no better');
  const isBeaten = (found: Survey) =>
    growth.error < clearLead(study.folds[0].held.length) * firstFoldError(study, firstFoldMix(study, found));
  const found = await survey(study, [linearFamily(study), ...freeFamilies(study)], isBeaten);
  if (!found || study.interruption) return unfinished(study, [growth.member]);
  return isBeaten(found) ? grown('it beat every average on held-back rows') : fitCommittee(study, found);
}

/** Where second-order steps are dear, mini-batches first show whether the data is clean enough to repay them. */
async function fitShape(study: Study, shapes: Shapes): Promise<Fitted> {
  const [network] = shapes.networks;
  if (!canSearch(study.data, network, SLACK)) return fitWithoutSearch(study);
  if (!canSearch(study.data, network, DEAR) && study.folds.length > 0) {
    const rough = await fitWithoutSearch(study);
    const first = rough.heldOut && onFirstFold(study, rough.heldOut);
    if (!first || study.interruption || firstFoldError(study, first) > NOISY) return rough;
  }
  return separated(study, await fitSingle(study, shapes));
}

export async function chooseAndFit(study: Study): Promise<Fitted> {
  const { start } = study.context;
  const shapes = startingShapes(study);
  if (start) {
    if (start.length === 1 && canSearch(study.data, shapes.networks[0])) return fitSingle(study, shapes);
    const families = start.map(({ network, weights }) => familyFrom(study, network, weights));
    return withGoal(study, unfinished(study, (await trainMembers(study, families)) ?? [...start]));
  }
  if (!shapes.grow) return fitShape(study, shapes);
  const { study: part, growth, widen } = await narrow(study);
  const fitted = await fitFreely(part, growth);
  return widen(growth ? await separated(part, fitted, growth) : fitted);
}

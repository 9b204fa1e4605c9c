/** Decides between one closely searched network, which suits clean data, and a committee, which suits noisy data. */
import { sum } from '../core/arrays.ts';
import { type Dataset, subset } from '../data/dataset.ts';
import { meanOutputs } from '../engine/predict/predictor.ts';
import { fitCommittee, trainMembers } from './committee/committee.ts';
import { familiesOfShape, familyFrom, freeFamilies, linearFamily } from './committee/families.ts';
import { blend, survey } from './committee/survey.ts';
import { convexified } from './goals/worst.ts';
import { errorRate, outputsOf, rowErrors } from './measures.ts';
import { hasMissedStructure } from './missed-structure.ts';
import type { Found } from './search/search.ts';
import { canSearch, fitSingle, type Shapes, SLACK, trialSearch } from './single.ts';
import type { Fitted, Study } from './study.ts';

/** A held-out mean error below this share of the target's spread shows that the data is clean. */
const CLEAN = 0.004;
/** The searched network must beat the committee by this factor, since one fold is a noisy judge. */
const clearLead = (heldRows: number) => Math.min(0.8, Math.exp(-3.5 / Math.sqrt(heldRows)));

/** The one shape that was asked for, or a shallow and a deep one to grow from. */
export function startingShapes(study: Study): Shapes {
  const { hidden } = study.recipe;
  const [given] = study.context.start ?? [];
  if (given) return { networks: [given.network], start: given.weights };
  if (hidden !== undefined) return { networks: [study.network([hidden].flat())] };
  const width = Math.max(2, Math.min(study.classifies ? 12 : 6, Math.floor(study.data.rows / 3)));
  const shallow = study.network([width]);
  const networks = [shallow, study.network([width, Math.ceil(0.6 * width)])];
  return { networks: study.folds.length > 0 ? networks : [shallow, shallow, shallow, study.network([])], grow: true };
}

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
    hidden === undefined ? [linearFamily(study), ...freeFamilies(study)] : familiesOfShape(study, [hidden].flat());
  if (study.folds.length === 0)
    return withGoal(study, unfinished(study, await trainMembers(study, families.slice(0, 1))));
  const found = await survey(study, families);
  const most = hidden === undefined && goal !== 'worst' ? undefined : 1;
  return found ? withGoal(study, await fitCommittee(study, found, most)) : unfinished(study);
}

export async function chooseAndFit(study: Study): Promise<Fitted> {
  const { context } = study;
  const shapes = startingShapes(study);
  if (context.start) {
    if (context.start.length === 1 && canSearch(study, shapes.networks[0])) return fitSingle(study, shapes);
    const families = context.start.map(({ network, weights }) => familyFrom(study, network, weights));
    return withGoal(study, unfinished(study, (await trainMembers(study, families)) ?? [...context.start]));
  }
  if (!canSearch(study, shapes.networks[0], shapes.grow ? 0.15 : SLACK)) return fitWithoutSearch(study);
  const fitted = await (shapes.grow ? fitFreely(study, shapes) : fitSingle(study, shapes));
  const { heldOut } = fitted;
  if (!study.classifies || !heldOut || study.interruption) return fitted;
  const errorOn = (data: Dataset, outputs = meanOutputs(fitted.members, data.x, data.rows)) => errorRate(outputs, data);
  const heldError = errorOn(subset(study.data, heldOut.rows), heldOut.outputs);
  if (!hasMissedStructure(study, heldError)) return fitted;
  const closer = await fitSingle(study, { ...shapes, networks: shapes.networks.toReversed(), separates: true });
  const gains = errorRate(outputsOf(closer.members[0], study.data), study.data) < errorOn(study.data) / 2;
  const note = 'Neighbouring rows agree too well for the labels to be noisy, so they were fitted closely.';
  return gains ? { ...closer, notes: [note] } : fitted;
}

async function fitFreely(study: Study, shapes: Shapes): Promise<Fitted> {
  const { recipe, folds } = study;
  const grown = async (reason: string, trial?: Found) => ({
    ...(await fitSingle(study, shapes, trial)),
    notes: [`One network was grown to size, since ${reason}.`],
  });
  if (folds.length === 0) return grown('there are too few rows to compare kinds');
  if (recipe.goal === 'worst') return grown('an average of several would not be a minimax fit');

  const trial = await trialSearch(study, shapes);
  const held = subset(study.data, folds[0].held);
  const errorOf = (outputs: Float64Array) =>
    study.classifies ? errorRate(outputs, held) : sum(rowErrors(outputs, held, 1));
  const searched = errorOf(outputsOf(trial.best, held));
  if (!study.classifies && searched < CLEAN) return grown('the data looks clean', trial);
  const found = await survey(study, [linearFamily(study), ...freeFamilies(study)]);
  if (!found || study.interruption) return unfinished(study, [trial.best]);
  const mixed = errorOf(blend(study, found, 4).heldOut.outputs.subarray(0, held.y.length));
  if (searched < clearLead(held.rows) * mixed) return grown('it beat every average on held-back rows', trial);
  return fitCommittee(study, found);
}

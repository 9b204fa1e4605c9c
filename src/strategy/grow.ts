/** One network, grown to size. */

import { sum } from '../core/arrays.ts';
import { subset } from '../data/dataset.ts';
import type { ActivationName } from '../network/activations.ts';
import type { Member } from '../network/network.ts';
import { sharedActivation, sideBySide } from '../network/side-by-side.ts';
import { hiddenActivation } from '../network/units.ts';
import type { HeldOut } from '../training/trainer.ts';
import { canSearch } from './budget.ts';
import { enlargedTrial } from './enlarge.ts';
import { errorRate, outputsOf, rowErrors } from './measures.ts';
import { CLOSE_ENOUGH } from './search/descend.ts';
import type { Found } from './search/search.ts';
import { fitSingle, searchWork, startingShapes, trialSearch } from './single.ts';
import type { Fitted, Study } from './study.ts';
import { targetParts } from './targets.ts';

/** A held-out mean error below this share of the target's spread shows that the data is clean. */
export const CLEAN = 0.004;
const NEARLY_CLEAN = 0.01;
/** Of the search's work, for the trials. */
const SHARE = { grown: 0.2, enlarged: 0.4 };
/** The share of the budget within which the first, small networks must be searchable. */
const ROOM_TO_GROW = 0.15;

/** A search without the first fold's rows, which can be taken further. */
export interface Growth {
  readonly member: Member;
  /** On the first fold's rows. */
  readonly outputs: Float64Array;
  readonly error: number;
  readonly trials: readonly Trial[];
}

interface Trial {
  readonly study: Study;
  readonly found: Found;
  /** The share of the search's work that is left. */
  readonly left: number;
}

/** The mean size of the errors on the first fold, or the error rate. */
export function firstFoldError(study: Study, outputs: Float64Array): number {
  const held = subset(study.data, study.folds[0].held);
  return study.classifies ? errorRate(outputs, held) : sum(rowErrors(outputs, held, 1));
}

export function canGrow(study: Study): boolean {
  const [part] = targetParts(study);
  return canSearch(part.data, startingShapes(part).networks[0], (ROOM_TO_GROW * part.work) / study.work);
}

async function trialOf(study: Study, activation?: ActivationName): Promise<Trial> {
  const shapes = startingShapes(study, activation);
  const found = await trialSearch(study, shapes, SHARE.grown);
  const errorOf = ({ best }: Found) => firstFoldError(study, outputsOf(best, subset(study.data, study.folds[0].held)));
  const mayGain = !study.classifies && errorOf(found) < NEARLY_CLEAN && found.best.loss > CLOSE_ENOUGH;
  const enlarged = mayGain && (await enlargedTrial(study, found.best, SHARE.enlarged * searchWork(study, shapes)));
  if (!enlarged) return { study, found, left: 1 - SHARE.grown };
  const better = errorOf(enlarged) < errorOf(found) ? enlarged : found;
  return { study, found: better, left: 1 - SHARE.grown - SHARE.enlarged };
}

/** Gives nothing if the table is too large for a search, or too small to hold rows back. */
export async function tryGrowth(whole: Study): Promise<Growth | undefined> {
  if (whole.folds.length === 0 || !canGrow(whole)) return undefined;
  const parts = targetParts(whole);
  const trials: Trial[] = [];
  for (const study of parts) {
    const { found, left } = await trialOf(study, sharedActivation(trials.map(({ found }) => found.best)));
    const shared = parts.length > 1 && hiddenActivation(found.best);
    const chains = found.chains.map((chain) =>
      !shared || hiddenActivation(chain.best) === shared ? chain : found.chains[0],
    );
    trials.push({ study, found: { ...found, chains }, left });
  }
  const member = sideBySide(trials.map(({ found }) => found.best));
  const outputs = outputsOf(member, subset(whole.data, whole.folds[0].held));
  return { member, outputs, error: firstFoldError(whole, outputs), trials };
}

function joinedHeldOut(parts: readonly HeldOut[]): HeldOut {
  const [{ rows, outputs }, count] = [parts[0], parts.length];
  const joined = new Float64Array(outputs.length * count);
  return { rows, outputs: joined.map((_, at) => parts[at % count].outputs[Math.floor(at / count)]) };
}

/** Takes the search on, with every row. */
export async function grow(whole: Study, growth?: Growth): Promise<Fitted> {
  if (!growth) return fitSingle(whole, startingShapes(whole));
  const parts: Fitted[] = [];
  for (const { study, found, left } of growth.trials)
    parts.push(await fitSingle(study, startingShapes(study), found, left));
  const stops = parts.map(({ stop }) => stop);
  return {
    members: [sideBySide(parts.flatMap(({ members }) => members))],
    // The part that is least finished speaks for all.
    stop:
      whole.interruption ??
      stops.find(({ code }) => code === 'budget') ??
      stops.find(({ code }) => code !== 'exact') ??
      stops[0],
    notes: parts.length > 1 ? ['Each target has hidden units of its own.'] : [],
    heldOut: joinedHeldOut(parts.flatMap(({ heldOut }) => heldOut ?? [])),
  };
}

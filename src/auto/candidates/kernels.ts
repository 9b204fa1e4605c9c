/** A layer of kernel units, with each profile. */

import type { Fold } from '../../data/split/splitter.ts';
import { type ProfileName, profileNames } from '../../network/profiles.ts';
import type { Tuning } from '../../training/kernel/problem.ts';
import { solvingWork } from '../../training/kernel/solve.ts';
import { tuningWork } from '../../training/kernel/tune.ts';
import { isLong, isNoisy } from '../budget.ts';
import { policy } from '../policy.ts';
import type { Study } from '../study.ts';
import type { Candidate } from './candidate.ts';
import type { Fit } from './job.ts';

/** The steps that tuning usually takes from a good start, and the most. */
export const TUNING_STEPS = { usual: 10, most: 40 };

/** The most rows, up to `most`, for which `work` of them is within the budget. */
export function affordableRows(most: number, work: (rows: number) => number, budget: number): number {
  let rows = most;
  while (rows > 1 && work(rows) > budget) rows = Math.floor(0.9 * rows);
  return rows;
}

export function tuningRowsFor(rows: number, inputs: number, work: number): number {
  const affordable = affordableRows(rows, (own) => TUNING_STEPS.usual * tuningWork(own, inputs), work / 20);
  return Math.max(affordable, Math.min(rows, policy.kernel.pilotRows));
}

/**
 * Whether a tuned value is one that noise could have given. For standardised targets, noise alone has a value of 0, and
 * each setting gains about half a unit by chance. Very few rows cannot show more, and keep the benefit of the doubt.
 */
export const isFaint = (value: number, rows: number, inputs: number): boolean =>
  rows >= 4 * policy.split.folds && -value < 2 * inputs + 1;

const NAMES = { gaussian: 'Gaussian', matern: 'Matérn', exponential: 'exponential' };
/** The roughest units are tried only where the error leaves room for roughness. */
const LEAST_ERROR = { gaussian: 0, matern: 1e-4, exponential: 1e-2 };

export interface KernelCandidate extends Candidate {
  readonly profile: ProfileName;
  tuning(): Promise<Tuning>;
}

function kernelCandidate(study: Study, profile: ProfileName, pilot: NonNullable<Study['pilot']>): KernelCandidate {
  const { spans, goal } = study;
  const { rows } = study.training();
  const tuningRows = tuningRowsFor(rows, spans.length, study.work);
  const centres = affordableRows(
    Math.min(rows, policy.kernel.mostCentres),
    (own) => solvingWork(rows, own, spans.length),
    study.work / 10,
  );
  const common = { solver: 'kernel', profile, spans, tuningRows, rawness: goal.rawness } as const;
  const stepWork = tuningWork(tuningRows, spans.length);
  // With few rows the settings have learnt the held-out ones too, so each fold tunes them anew.
  const steps =
    rows < policy.newton.valuesPerWeight * (2 * spans.length + 1) * 2 && tuningRows === rows
      ? policy.kernel.foldSteps
      : 0;
  const work = solvingWork(rows, centres, spans.length) + (steps * stepWork) / 2;
  const isDefault = profile === pilot.profile;
  const shifted = (by: number, logNoise = -4): Tuning => ({
    logLengths: pilot.tuning.logLengths.map(() => by),
    logitShares: pilot.tuning.logitShares.map(() => -1),
    logNoises: pilot.tuning.logNoises.map(() => logNoise),
  });
  // Rough units can also tell apart values that recur, which no start from smooth ones finds.
  const starts = [
    pilot.tuning,
    ...(profile === 'exponential' ? [shifted(-4)] : study.mix && isDefault ? [shifted(0.5)] : []),
  ];
  let found: Promise<Fit['tuned']> | undefined;
  function tuned() {
    const recipes = starts.map((start) => ({
      ...common,
      starts: [start],
      steps: TUNING_STEPS.most,
      centres: 0,
      work: TUNING_STEPS.usual * stepWork,
    }));
    found ??= Promise.all(recipes.map((recipe) => study.fit(recipe, 0))).then(
      (fits) => fits.flatMap((fit) => fit?.tuned ?? []).sort((a, b) => a.value - b.value || 0)[0],
    );
    return found;
  }
  const tuning = async () => (await tuned())?.tuning ?? pilot.tuning;
  function suits(error: number, defaultStanding = 1): boolean {
    // Under much noise the smooth profiles fit alike, and on a long table no profile makes up for a network's lead.
    if (profile !== 'exponential' && isNoisy(error) && rows > policy.split.enoughRows) return false;
    return error > LEAST_ERROR[profile] && (!isLong(study.data) || defaultStanding < 1 + policy.screen.gain);
  }
  async function fit(fold?: Fold) {
    // A pattern that tuning may have made of noise must be found again without the held-out rows.
    const isDoubtful =
      fold && steps > 0 && !study.classifies && isFaint((await tuned())?.value ?? 0, rows, spans.length);
    const from = isDoubtful
      ? { starts: [shifted(0.5), shifted(2, 0)], steps: TUNING_STEPS.usual }
      : { starts: [await tuning()], steps: fold ? steps : 0 };
    return study.fit({ ...common, ...from, centres, work }, 0, fold);
  }
  return {
    name: `${NAMES[profile]} kernel units`,
    profile,
    wave: isDefault ? 0 : isLong(study.data) ? 2 : 1,
    work,
    isDefault,
    isSmooth: profile !== 'exponential',
    suits,
    tuning,
    trial: fit,
    refit: async () => [(await fit())?.member ?? []].flat(),
  };
}

export const kernelCandidates = (study: Study): KernelCandidate[] =>
  profileNames.flatMap((profile) => (study.pilot ? kernelCandidate(study, profile, study.pilot) : []));

/** A layer of kernel units, with each profile. */

import { pointsOf } from '../../data/spans.ts';
import type { Fold } from '../../data/split/splitter.ts';
import { type ProfileName, profileNames } from '../../network/profiles.ts';
import type { KernelStart, Tuning } from '../../training/kernel/problem.ts';
import { solvingWork } from '../../training/kernel/solve.ts';
import { tuningWork } from '../../training/kernel/tune.ts';
import { isLong, isNoisy } from '../budget.ts';
import { policy } from '../policy.ts';
import type { Study } from '../study.ts';
import type { Candidate, Findings } from './candidate.ts';
import type { Fit } from './job.ts';

/** The most rows, up to `most`, for which `work` of them is within the budget. */
function affordableRows(most: number, work: (rows: number) => number, budget: number): number {
  let rows = most;
  while (rows > 1 && work(rows) > budget) rows = Math.floor(0.9 * rows);
  return rows;
}

export function tuningRowsFor(rows: number, inputs: number, work: number): number {
  const affordable = affordableRows(
    rows,
    (own) => policy.kernel.tuningSteps.usual * tuningWork(own, inputs),
    work / policy.kernel.tuningParts,
  );
  return Math.max(affordable, Math.min(rows, policy.kernel.pilotRows));
}

/**
 * Whether a tuned value is one that noise could have given. For standardised targets, noise alone has a value of 0, and
 * each setting gains about half a unit by chance. Very few rows cannot show more, and are not held to it.
 */
export const isFaint = (value: number, rows: number, inputs: number): boolean =>
  rows >= policy.split.fewRows && -value < 2 * inputs + 1;

/** Whether some input has many values, most of which several rows share. */
function valuesRecur({ data, spans }: Study): boolean {
  const counts = pointsOf(data, spans).map((values) => new Set(values).size);
  return counts.some(
    (count, at) => spans[at].count === 1 && count > policy.kernel.recurringValues && count < data.rows / 2,
  );
}

const NAMES = { gaussian: 'Gaussian', matern: 'Matérn', exponential: 'exponential' };

export interface KernelCandidate extends Candidate {
  readonly profile: ProfileName;
  tuning(): Promise<Tuning>;
}

function kernelCandidate(study: Study, profile: ProfileName, pilot: NonNullable<Study['pilot']>): KernelCandidate {
  const { spans, goal } = study;
  const { rows } = study.training();
  // Noise hides the fine detail that more rows would tune smooth units to.
  const tuningRows = tuningRowsFor(
    rows,
    spans.length,
    study.work / (isNoisy(pilot.error) && profile !== 'exponential' ? 2 : 1),
  );
  const centres = affordableRows(
    Math.min(rows, policy.kernel.mostCentres),
    (own) => solvingWork(rows, own, spans.length),
    study.work / policy.allocator.cheap,
  );
  const common = { solver: 'kernel', profile, spans, tuningRows, rawness: goal.rawness } as const;
  const stepWork = tuningWork(tuningRows, spans.length);
  // With few rows the settings have learnt the held-out ones too, so each fold tunes them anew.
  const steps =
    rows < policy.kernel.rowsPerSetting * (2 * spans.length + 1) && tuningRows === rows ? policy.kernel.foldSteps : 0;
  const work = solvingWork(rows, centres, spans.length) + (steps * stepWork) / 2;
  const isDefault = profile === pilot.profile;
  const shifted = ({ logLength, logNoise }: KernelStart): Tuning => ({
    logLengths: pilot.tuning.logLengths.map(() => logLength),
    logitShares: pilot.tuning.logitShares.map(() => policy.kernel.freshLogitShare),
    logNoises: pilot.tuning.logNoises.map(() => logNoise),
  });
  // Rough units can also tell apart values that recur, which no start from smooth ones finds.
  const recurs = profile === 'exponential' && valuesRecur(study);
  const starts = [
    pilot.tuning,
    ...(recurs
      ? [shifted(policy.kernel.fineStart)]
      : study.mix && isDefault
        ? [shifted(policy.kernel.freshStart)]
        : []),
  ];
  async function bestFrom(starts: readonly Tuning[], steps: number) {
    const recipe = { ...common, steps, centres: 0, work: policy.kernel.tuningSteps.usual * stepWork };
    const fits = await Promise.all(starts.map((start) => study.fit({ ...recipe, starts: [start] }, 0)));
    return fits.flatMap((fit) => fit?.tuned ?? []).sort((a, b) => a.value - b.value || 0)[0];
  }
  async function race(): Promise<Fit['tuned']> {
    const leader = starts.length > 1 ? await bestFrom(starts, policy.kernel.tuningSteps.usual / 2) : undefined;
    return (await bestFrom([leader?.tuning ?? starts[0]], study.run.sampled(policy.kernel.tuningSteps.most))) ?? leader;
  }
  let found: Promise<Fit['tuned']> | undefined;
  const tuned = () => (found ??= race());
  const tuning = async () => (await tuned())?.tuning ?? pilot.tuning;
  function suits({ error, defaultRatio = 1, leavesPattern }: Findings): boolean {
    if (error <= policy.kernel.leastError[profile]) return false;
    if (profile === 'exponential' && leavesPattern) return true;
    // On a long table no other smooth profile makes up for a network's lead.
    if (isLong(study.data) && (profile === 'exponential' || defaultRatio > 1 + policy.judge.clearGain)) return false;
    if (recurs && rows > policy.kernel.recurringRows) return true;
    const favour = (pilot.roughness ?? 0) * (profile === 'gaussian' ? -1 : 1);
    const isShort = rows <= policy.budget.shortRows;
    // Under much noise the profiles fit alike, unless the evidence has told them apart.
    if (isNoisy(error)) return favour >= 0 && isShort;
    return (
      favour > -policy.kernel.clearEvidence ||
      (isShort && profile !== 'exponential' && error < policy.noise.nearlyClean)
    );
  }
  /** Under noise, units beyond a few for each degree of freedom add nothing. A smooth fit gains those slowly with rows. */
  async function enoughCentres(): Promise<number> {
    const freedom = tuningRows * ((await tuned())?.freedom ?? 1);
    const growth = (rows / tuningRows) ** (profile === 'exponential' ? 1 : 1 / 2);
    const enough = Math.max(policy.kernel.fewestCentres, Math.ceil(policy.kernel.centresPerFreedom * freedom * growth));
    return enough < centres && solvingWork(rows, enough, spans.length) < work ? enough : centres;
  }
  async function fit(fold?: Fold) {
    // A pattern that tuning may have made of noise must be found again without the held-out rows.
    const mayBeChance =
      fold && steps > 0 && !study.classifies && isFaint((await tuned())?.value ?? 0, rows, spans.length);
    const from = mayBeChance
      ? {
          starts: [shifted(policy.kernel.freshStart), shifted(policy.kernel.flatStart)],
          steps: policy.kernel.tuningSteps.usual,
        }
      : { starts: [await tuning()], steps: fold ? steps : 0 };
    const units = steps === 0 && pilot.error > policy.noise.nearlyClean ? await enoughCentres() : centres;
    return study.fit({ ...common, ...from, centres: units, work }, 0, fold);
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

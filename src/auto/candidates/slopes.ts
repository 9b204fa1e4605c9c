/** Kernel units that are fitted to the known slopes as well as to the values. */

import { indices, sum } from '../../core/arrays.ts';
import { evenSample } from '../../core/scattered.ts';
import { subset } from '../../data/dataset.ts';
import { viewOf } from '../../data/encoding.ts';
import { scaledSlopes } from '../../data/slopes.ts';
import type { Fold } from '../../data/split/splitter.ts';
import { outputsOf } from '../../engine/predict/predictor.ts';
import {
  observationCount,
  type SlopeRows,
  slopeRowsAt,
  solveWithSlopes,
  thinned,
  tuneWithSlopes,
} from '../../training/slopes/fit.ts';
import { policy } from '../policy.ts';
import type { Study } from '../study.ts';
import type { Candidate } from './candidate.ts';

/** Values and slopes together. Their cost grows as the cube, and each slope adds two units to the model. */
const MOST_SOLVED = 2000;

/** Where slopes are known, each target has a study of its own. */
function rowsOf(study: Study): SlopeRows | undefined {
  const { examples, data, spans, mix, encoding } = study;
  const target = mix?.findIndex(([share]) => share !== 0) ?? 0;
  const slopes =
    examples && data.outputs === 1
      ? scaledSlopes(viewOf(encoding, study), examples).filter((own) => own.target === target)
      : [];
  return slopes.length > 0 ? { data, spans, slopes } : undefined;
}

/** Values are worth more than slopes, so slopes are the first to be left out. */
function affordable(all: SlopeRows): SlopeRows {
  const rows = slopeRowsAt(all, evenSample(all.data.rows, MOST_SOLVED / 2));
  const count = rows.data.rows;
  const kept = new Set(
    evenSample(count, Math.floor((count * (MOST_SOLVED - count)) / (observationCount(rows) - count))),
  );
  return {
    ...rows,
    slopes: rows.slopes.map((own) => ({
      ...own,
      values: own.values.map((slope, row) => (kept.has(row) ? slope : Number.NaN)),
    })),
  };
}

/** The evidence for slopes that were rescaled must be rescaled too, before two views can be compared. */
const logSizeOf = ({ slopes }: SlopeRows) =>
  sum(slopes.map(({ values }) => sum(values.map((slope) => (slope ? Math.log(Math.abs(slope)) : 0)))));

/** Nothing if no slopes are known. The evidence chooses the profile, and whether the inputs' transforms are used. */
export function slopeCandidate(whole: Study): (Candidate & { standsAlone: boolean }) | undefined {
  const { run, spans } = whole;
  // A network that learns from this one reads the inputs as the study has them.
  const views = [whole, (!whole.hidden && whole.withoutTransforms()) || []].flat().flatMap((study) => {
    const rows = rowsOf(study);
    return rows ? { study, rows } : [];
  });
  if (views.length === 0) return undefined;
  const each = observationCount(views[0].rows) / whole.data.rows;
  const tuningSize = Math.min(
    policy.slopes.tuned.most,
    Math.max(policy.slopes.tuned.least, policy.slopes.tuned.rows * each),
  );
  const work = Math.min(MOST_SOLVED, each * whole.data.rows) ** 3 / 6 + 1e6;
  // A few values can mislead their own tuning, so one start owes nothing to it.
  const unknown = {
    logLengths: spans.map(() => Math.log(spans.length) / 2),
    logitShares: spans.map(() => 0),
    logNoises: [-14],
  };

  async function tuneAll() {
    const fits = [];
    for (const { study, rows } of views)
      for (const [profile, start] of [
        ['gaussian', study.pilot?.tuning],
        ['gaussian'],
        ['matern', study.pilot?.tuning],
      ] as const) {
        const sample = thinned(rows, tuningSize);
        const { tuning, value, steps } = await tuneWithSlopes(profile, sample, start ?? unknown, run.context.monitor);
        whole.report('Fitting the slopes', steps * observationCount(sample) ** 3);
        fits.push({ study, rows, profile, tuning, value: value - logSizeOf(sample) });
      }
    return fits.sort((a, b) => a.value - b.value || 0)[0];
  }
  let tuned: ReturnType<typeof tuneAll> | undefined;
  async function fit(fold?: Fold) {
    tuned ??= run.inTurn(tuneAll);
    const { study, rows, profile, tuning } = await tuned;
    const own = affordable(slopeRowsAt(rows, fold?.rest ?? indices(rows.data.rows)));
    const member = await run.inTurn(async () => solveWithSlopes(profile, own, tuning));
    whole.report('Fitting the slopes', work);
    return (
      member && {
        member: study.member(member),
        work,
        outputs: fold && outputsOf(member, subset(study.data, fold.held)),
      }
    );
  }
  return {
    name: 'kernel units fitted to the slopes too',
    wave: 0,
    work,
    isDefault: true,
    isSmooth: true,
    standsAlone: each >= policy.slopes.alone.observations && whole.data.rows <= policy.slopes.alone.rows,
    trial: fit,
    refit: async () => [(await fit())?.member ?? []].flat(),
  };
}

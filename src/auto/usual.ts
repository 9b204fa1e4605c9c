/** One fit of a sample, from its folds to its account. A goal may call for several. */

import { quantile } from '../core/arrays.ts';
import { evenSample } from '../core/scattered.ts';
import { counted, listed } from '../core/words.ts';
import { subset } from '../data/dataset.ts';
import { encode, rowsOfExamples } from '../data/encode.ts';
import { features, featuresOf } from '../data/encoding.ts';
import { featureSpans } from '../data/spans.ts';
import type { Fold } from '../data/split/splitter.ts';
import { lossNameOf } from '../options/papers.ts';
import { account } from './account.ts';
import { workFor } from './budget.ts';
import { constantMember } from './candidates/job.ts';
import type { Goal } from './goals/goal.ts';
import { isLabelByLabel, labelByLabel } from './labels.ts';
import { fitWithout, type Outcome } from './outcome.ts';
import { missesOf, outlyingTargets } from './outliers.ts';
import { type Pilot, PilotStudy } from './pilot.ts';
import { policy } from './policy.ts';
import type { Run } from './run.ts';
import { isConstant, plainInputsOf, scaledRows, sizeOfSample, without } from './sample.ts';
import { readingOnly, screenFeatures, screeningFold } from './screen.ts';
import { spansOf } from './spans.ts';
import { type Sample, Study, type StudyPlan } from './study.ts';
import { comparisonsOf } from './targets.ts';
import { betterComparison, needsUntransformedStudy } from './untransformed.ts';

async function pilotOf(run: Run, sample: Sample) {
  const study = new PilotStudy(run, sample, run.effort * workFor(sizeOfSample(sample)));
  return study.isAffordable ? { study, plain: await study.plain() } : undefined;
}

/** The sample with only the inputs that matter, where there are many. */
async function narrowed(run: Run, sample: Sample, folds: readonly Fold[]): Promise<Sample> {
  const { encoding, examples } = sample;
  if (
    folds.length === 0 ||
    examples.slopes ||
    run.recipe.hidden !== undefined ||
    featureSpans(encoding).length <= policy.screen.fewestInputs
  )
    return sample;
  const [data, loss] = [encode(encoding, examples), lossNameOf(run.recipe, encoding.output.task)];
  const reading = (kept: Int32Array) => ({ ...sample, encoding: readingOnly(encoding, kept) });
  const kept = await screenFeatures(run, data, loss, screeningFold(folds));
  if (kept.length % data.inputs === 0) return sample;
  if (encoding.output.task === 'classify' || data.outputs > 1) return reading(kept);
  // An input that was too faint for the screen's rough networks may be what a close fit leaves.
  const pilot = await pilotOf(run, reading(kept));
  const rows = evenSample(data.rows, policy.sample.linear);
  const [left] = pilot ? missesOf(pilot, rowsOfExamples(examples, rows)) : [];
  const size = left ? quantile(left.map(Math.abs), policy.screen.residualQuantile) : 0;
  if (!(size > 1e-7 && size < policy.screen.closeFit)) return reading(kept);
  const rest = {
    ...subset(data, rows),
    y: left.map((miss) => Math.max(-policy.screen.clipping, Math.min(policy.screen.clipping, miss / size))),
  };
  const [fold] = sample.splitter.take(rows).folds(run.random);
  const more = await screenFeatures(run, rest, loss, fold);
  return reading(more.length < data.inputs ? Int32Array.from(new Set([...kept, ...more])) : kept);
}

function constantOutcome({ encoding, examples }: Sample): Outcome {
  const data = encode(encoding, examples);
  const message = `the ${data.inputs === 0 ? 'inputs' : 'targets'} never change, so the model is a constant.`;
  return {
    encoding,
    members: [constantMember(data, encoding.output.task === 'classify')],
    stop: { code: 'converged', message },
    notes: [],
  };
}

export async function fitSample(run: Run, goal: Goal, given: Sample, screens = goal.screens): Promise<Outcome> {
  if (isConstant(given)) return constantOutcome(given);
  const { splitter } = given;
  const dealt = splitter.folds(run.random);
  const sample = await narrowed(run, given, dealt);
  // The screen learnt from the later folds' rows, and among very many inputs some fit those by chance.
  const isFlattered =
    sample !== given && policy.screen.rowsPerInput * features(given.encoding).length > given.examples.rows;
  const folds = isFlattered ? dealt.slice(0, 1) : dealt;
  const first = await pilotOf(run, sample);
  const outliers =
    screens && first && (await outlyingTargets(sample, first, (rows) => pilotOf(run, without(sample, rows).sample)));
  if (outliers && outliers.length > 0) return fitWithout(given, outliers, (rest) => fitSample(run, goal, rest, false));

  const pilot = await first?.study.learn(first.plain);
  const { encoding } = pilot ?? sample;
  const studyOf = (own?: Pilot, untransformed?: StudyPlan['untransformed']) => {
    const { encoding } = own ?? sample;
    const data = scaledRows({ ...sample, encoding }, run.recipe.relative, goal.rawness);
    const work = run.effort * workFor(sizeOfSample(sample));
    return new Study(run, {
      encoding,
      splitter,
      data,
      goal,
      work,
      folds,
      spans: spansOf(sample),
      pilot: own,
      untransformed,
      examples: sample.examples.slopes && sample.examples,
    });
  };
  const unchanged = first?.study.unchanged(first.plain);
  let outcome: Outcome;
  if (needsUntransformedStudy(run, sample.encoding, encoding)) {
    const comparison = await betterComparison(studyOf(pilot), studyOf(unchanged), sample.examples);
    outcome = await account(comparison.study, [comparison], sample.examples);
  } else {
    const x = plainInputsOf(run, encoding, sample.examples);
    const study = studyOf(pilot, x && { x, pilot: unchanged });
    outcome = isLabelByLabel(study)
      ? await labelByLabel(study, sample.examples)
      : await account(study, await comparisonsOf(study), sample.examples);
  }
  const [read, all] = [encoding, given.encoding].map(({ inputs }) =>
    inputs.filter((input) => featuresOf(input).length > 0).map(({ name }) => name),
  );
  const narrowing =
    read.length < all.length
      ? [
          `Of the ${counted(encoding.inputs.length, 'input')}, the model reads only ${listed(read)}; the others did not help.`,
        ]
      : [];
  return { ...outcome, notes: [...narrowing, ...outcome.notes] };
}

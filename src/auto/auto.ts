/** The default method: split, propose, judge, refit, account. docs/auto.md explains it. */

import { quantile } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { evenSample } from '../core/scattered.ts';
import { counted, listed, quoted } from '../core/words.ts';
import { subset } from '../data/dataset.ts';
import { distinctRows, firstsOf } from '../data/distinct.ts';
import { encode, rowsOfExamples } from '../data/encode.ts';
import { type Encoding, features, featuresOf, type NumberTarget, outputWidth, targetNames } from '../data/encoding.ts';
import type { Prepared } from '../data/prepare.ts';
import { featureSpans } from '../data/spans.ts';
import type { Fold } from '../data/split/splitter.ts';
import type { Recipe } from '../options/fit.ts';
import { lossNameOf } from '../options/papers.ts';
import { obstacleTo } from '../training/start.ts';
import type { Trainer } from '../training/trainer.ts';
import { absurdTargets, missesOf } from './absurd.ts';
import { account } from './account.ts';
import { workFor } from './budget.ts';
import { constantMember } from './candidates/job.ts';
import { continued, withoutTransforms } from './continued.ts';
import { type Goal, goalOf } from './goals/goal.ts';
import { isLabelByLabel, labelByLabel } from './labels.ts';
import { largeAuto, wantsLarge } from './large/auto.ts';
import { fitWithout, type Outcome, renumbered } from './outcome.ts';
import type { Pilot } from './pilot.ts';
import { PilotStudy, spansOf } from './pilot.ts';
import { policy } from './policy.ts';
import { betterContest, hasRival } from './rival.ts';
import { Run } from './run.ts';
import { isConstant, mergedExamples, plainInputsOf, rescaled, scaledRows, without } from './sample.ts';
import { readingOnly, screenFeatures, screeningFold } from './screen.ts';
import type { StudyPlan } from './study.ts';
import { type Sample, Study } from './study.ts';
import { contestsOf } from './targets.ts';
import { logarithmOf } from './transforms.ts';

async function pilotOf(run: Run, sample: Sample) {
  const study = new PilotStudy(run, sample, run.effort * workFor(sizeOfSample(sample)));
  return study.isAffordable ? { study, plain: await study.plain() } : undefined;
}

const sizeOfSample = ({ encoding, examples, splitter }: Sample) => ({
  rows: splitter.layout.readings?.count ?? examples.rows,
  inputs: features(encoding).length,
  outputs: outputWidth(encoding),
});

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
  const rows = evenSample(data.rows, policy.newton.sampleRows);
  const [left] = pilot ? missesOf(pilot, rowsOfExamples(examples, rows)) : [];
  const size = left ? quantile(left.map(Math.abs), 0.7) : 0;
  if (!(size > 1e-7 && size < policy.screen.gain)) return reading(kept);
  const rest = { ...subset(data, rows), y: left.map((miss) => Math.max(-3, Math.min(3, miss / size))) };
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

async function fitSample(run: Run, goal: Goal, given: Sample, screens = goal.screens): Promise<Outcome> {
  if (isConstant(given)) return constantOutcome(given);
  const { splitter } = given;
  const folds = splitter.folds(run.random);
  const sample = await narrowed(run, given, folds);
  const first = await pilotOf(run, sample);
  const absurd =
    screens && first && (await absurdTargets(sample, first, (rows) => pilotOf(run, without(sample, rows).sample)));
  if (absurd && absurd.length > 0) return fitWithout(given, absurd, (rest) => fitSample(run, goal, rest, false));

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
  if (hasRival(run, sample.encoding, encoding)) {
    const contest = await betterContest(studyOf(pilot), studyOf(unchanged), sample.examples);
    outcome = await account(contest.study, [contest], sample.examples);
  } else {
    const x = plainInputsOf(run, encoding, sample.examples);
    const study = studyOf(pilot, x && { x, pilot: unchanged });
    outcome = isLabelByLabel(study)
      ? await labelByLabel(study, sample.examples)
      : await account(study, await contestsOf(study), sample.examples);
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

/** With the logarithms that --log asks for. */
function withLogarithms({ encoding, examples, positionsOf, placeOf }: Prepared, { log }: Recipe): Encoding {
  const asked = new Set(positionsOf('--log', log));
  function logged<Column extends Encoding['inputs'][number] | NumberTarget>(column: Column, at: number): Column {
    if (!asked.delete(at)) return column;
    if (!('min' in column)) throw new InputError(`--log names ${quoted(column.name)}, which holds categories.`);
    if (column.min > 0 || column.max < 0) return { ...column, transform: logarithmOf(column) };
    const values = [...examples.inputs, ...examples.targets][at];
    const row = values.findIndex((value) => value <= 0);
    throw new InputError(
      `--log names ${quoted(column.name)}, which is ${values[row]} at ${placeOf(row)}. Only a column of one sign has a logarithm.`,
    );
  }
  const { inputs, output } = encoding;
  const targets =
    output.task === 'regress' ? output.targets.map((target, j) => logged(target, inputs.length + j)) : undefined;
  const numbers = inputs.map(logged);
  if (asked.size > 0) throw new InputError(`--log names ${listed(targetNames(encoding))}, which holds classes.`);
  return { inputs: numbers, output: targets ? { task: 'regress', targets } : output };
}

function checkGoal({ tolerance, goal }: Recipe, classifies: boolean, continues: boolean): void {
  if (tolerance === undefined) return;
  if (classifies) throw new InputError('--tolerance needs numeric targets, and this is a classification.');
  if (continues) throw new InputError('--tolerance chooses its own network, so it cannot go on --from a model.');
  if (goal === 'average') throw new InputError('--tolerance bounds the worst error. Leave out --goal average.');
}

export const auto: Trainer = async (prepared, recipe, context) => {
  const { start } = context;
  const logged = withLogarithms(prepared, recipe);
  if (wantsLarge(prepared, recipe))
    return largeAuto(
      recipe.log === undefined ? prepared : { ...prepared, encoding: rescaled(logged, prepared.examples) },
      recipe,
      context,
    );
  checkGoal(recipe, logged.output.task === 'classify', start !== undefined);
  const [run, goal, splitter] = [new Run(recipe, context), goalOf(recipe), prepared.splitter()];
  const repeats = distinctRows([...prepared.examples.inputs, ...prepared.examples.targets], prepared.examples.rows);
  const examples = mergedExamples(prepared.examples, repeats);
  const obstacle = start && obstacleTo(start, prepared);
  const continues = start && !obstacle;
  const encoding = continues ? prepared.encoding : rescaled(start ? withoutTransforms(logged) : logged, examples);
  const sample = {
    encoding,
    examples,
    splitter: repeats.count < splitter.rows ? splitter.take(firstsOf(repeats)) : splitter,
  };
  run.planned = run.effort * workFor(sizeOfSample(sample));
  // Less work than this is done before a second thread would be of use.
  context.pool.isBrief = run.planned < policy.budget.table / 20;

  const fitted = await goal.fit(run, sample, (own) =>
    continues ? continued(run, goal, own, start) : fitSample(run, goal, own),
  );
  const anew = obstacle ? [`The earlier model ${obstacle}, so this table was fitted anew, with the same columns.`] : [];
  const outcome = { ...fitted, notes: [...anew, ...fitted.notes] };
  const sources = Array.from({ length: outcome.heldOut || outcome.discounted ? repeats.count : 0 }, (): number[] => []);
  if (repeats.count === splitter.rows) return { ...outcome, trace: run.trace };
  for (const [row, part] of repeats.of.entries()) sources[part]?.push(row);
  return { ...renumbered(outcome, (row) => sources[row]), trace: run.trace };
};

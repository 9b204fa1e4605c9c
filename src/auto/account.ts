/** What the comparisons' held-out rows say of the model: its errors, its intervals, and why the fit ended. */

import { argMax, columnOf, indices, largest, sum } from '../core/arrays.ts';
import { evenSample } from '../core/scattered.ts';
import type { Stop } from '../core/stop.ts';
import { counted, listed } from '../core/words.ts';
import { type Dataset, rowShares, subset } from '../data/dataset.ts';
import { softmax } from '../data/decode.ts';
import { meanRow } from '../data/distinct.ts';
import { type Examples, rowsOfExamples } from '../data/encode.ts';
import { neighbourTree } from '../data/neighbours.ts';
import { describeSplit } from '../data/split/find.ts';
import { ColumnRunner } from '../engine/predict/columns.ts';
import { addScaled, norm, product } from '../linalg/vector.ts';
import { lower } from '../model/lower.ts';
import type { HeldOut } from '../training/trainer.ts';
import { type Comparison, outputsOnFold } from './comparison.ts';
import { type Held, heldIn, piecesIn } from './depths.ts';
import { disagreementOf } from './disagreement.ts';
import { distilled } from './distil/smaller.ts';
import { type Expectation, expectationOf } from './expectation.ts';
import { type Geometry, geometryOf } from './geometry.ts';
import { calibratedUncertainty, priorUncertainty } from './intervals.ts';
import type { Outcome } from './outcome.ts';
import { policy } from './policy.ts';
import { hasPattern, looksLikeNoise } from './residuals.ts';
import type { Study } from './study.ts';
import { membersOf, mixedOutputs } from './targets.ts';

const entriesOf = ({ rows, outputs }: HeldOut, kept: Int32Array, width: number): HeldOut => ({
  rows: kept.map((entry) => rows[entry]),
  outputs: new Float64Array(kept.length * width).map(
    (_, at) => outputs[kept[Math.floor(at / width)] * width + (at % width)],
  ),
});

/** Held-out outputs, moved towards their targets until each target's errors have the size to expect. */
function resized({ rows, outputs }: HeldOut, { y, outputs: width }: Dataset, factors: readonly number[]): HeldOut {
  const truth = (at: number) => y[rows[Math.floor(at / width)] * width + (at % width)];
  return { rows, outputs: outputs.map((output, at) => truth(at) + factors[at % width] * (output - truth(at))) };
}

async function geometriesOf(comparisons: readonly Comparison[], held: Held): Promise<Geometry[]> {
  const { outputs } = comparisons[0].study.data;
  const targets = comparisons[0].study.mix?.length ?? outputs;
  const shaping = comparisons.length === targets ? comparisons : comparisons.slice(0, 1);
  const geometries: Geometry[] = [];
  for (const { study, proposal } of shaping)
    if (proposal.kernel && !study.classifies)
      geometries.push(geometryOf(study, proposal.kernel.profile, await proposal.kernel.tuning(), held));
  return geometries;
}

/** The rows' errors on the latest of them, where a date is among the inputs and they were not held out by it. */
async function onLatestRows(
  { encoding, splitter }: Study,
  comparisons: readonly Comparison[],
  { inputs }: Examples,
): Promise<HeldOut | undefined> {
  const date = encoding.inputs.findIndex((input) => input.kind === 'number' && input.date);
  const fold = date >= 0 && !splitter.layout.time ? splitter.latest(inputs[date], 1 / policy.split.folds) : undefined;
  if (!fold || fold.held.length === 0 || fold.rest.length < policy.layout.fewestPieces) return undefined;
  const outputs: Float64Array[] = [];
  for (const own of comparisons) outputs.push(...[await outputsOnFold(own, fold)].filter((it) => it !== undefined));
  return outputs.length === comparisons.length
    ? { rows: fold.held, outputs: mixedOutputs(comparisons, outputs) }
    : undefined;
}

function stopOf(study: Study, data: Dataset, residuals: Float64Array, expectations: readonly Expectation[]): Stop {
  const [training, expected] = [
    norm(residuals) / Math.sqrt(residuals.length),
    Math.sqrt(largest(expectations.map(({ fresh }) => fresh))),
  ];
  const worst = Math.max(largest(residuals.map(Math.abs)), expected);
  if (worst < 1e-10) return { code: 'exact', message: 'the fit is exact, to rounding.' };
  const isPlain =
    study.encoding.output.task === 'regress' && study.encoding.output.targets.every(({ transform }) => !transform);
  if (worst < 1e-7 && isPlain)
    return { code: 'converged', message: "the errors are below a ten-millionth of the target's spread." };
  const isNoise =
    expectations.every(({ noiseShare }) => noiseShare > policy.noise.floorShare) &&
    expected < policy.noise.floorRatio * training &&
    data.rows >= 2 * policy.outliers.fewestRows;
  const near = subset(data, indices(Math.min(data.rows, policy.sample.quadratic)));
  if (isNoise && looksLikeNoise(residuals.subarray(0, near.y.length), data.outputs, neighbourTree(near)))
    return { code: 'noise-floor', message: 'what is left looks like noise: neighbouring rows share none of it.' };
  // Effort lowers only the error that the rows themselves show, and only where that is not noise.
  const advice =
    expected > policy.account.overfitRatio * training
      ? ' The rows are fitted far more closely than new ones, so more rows would help most.'
      : hasPattern(data, residuals)
        ? ' More --effort may fit closer.'
        : '';
  return { code: 'budget', message: `no other candidate did better within the budget.${advice}` };
}

function notesOn({ splitter, folds }: Study, comparisons: readonly Comparison[]): string[] {
  const names = [...new Set(comparisons.flatMap(({ names }) => names))];
  const unchecked = splitter.layout.unchecked.flatMap((factor) => factor.names);
  const { mix } = comparisons[0].study;
  const replaced = sum(comparisons.map(({ teacherSize = 0 }) => teacherSize));
  return [
    ...(mix && mix.length > policy.targets.mostApart
      ? [`The ${mix.length} targets are fitted through ${counted(comparisons.length, 'principal component')}.`]
      : []),
    ...(folds.length > 0 && comparisons[0].proposal.candidates.length > 1
      ? [`Chosen by their errors on held-out rows: ${names.join('; ')}.`]
      : []),
    ...(replaced > 0
      ? [`A few kernel units were then fitted to the outputs of ${counted(replaced, 'weight')}, and took their place.`]
      : []),
    ...(folds.length === 0
      ? [
          `There is no held-out error: that takes ${policy.layout.fewestPieces + 1} different settings. Check the model on new data.`,
        ]
      : []),
    ...(unchecked.length > 0
      ? [
          `The table cannot show the error between the levels of ${listed(unchecked)}, since there are fewer than ${policy.layout.fewestPieces}. The smoothest model that fits was taken, and the error and intervals there are a guess. Add a level to check them.`,
        ]
      : []),
  ];
}

export async function account(study: Study, judged: readonly Comparison[], examples: Examples): Promise<Outcome> {
  const { data, encoding, splitter, run, classifies } = study;
  const depth = Math.min(...judged.map(({ selection }) => selection?.depth ?? 0));
  const held = heldIn(study.folds.slice(0, depth));
  const geometries = run.interruption ? [] : await geometriesOf(judged, held);
  const comparisons = distilled(judged, examples, geometries);
  const members = membersOf(comparisons);
  const common = { encoding, members, notes: notesOn(study, comparisons) };
  if (depth === 0) {
    const uncertainty = geometries.length > 0 ? priorUncertainty(study, geometries) : undefined;
    return {
      ...common,
      uncertainty,
      stop: run.interruption ?? { code: 'converged', message: 'the rows are too few to compare candidates.' },
    };
  }

  const width = data.outputs;
  const mixed = (outputs: (comparison: Comparison) => Float64Array): HeldOut => ({
    rows: held.rows,
    outputs: mixedOutputs(comparisons, comparisons.map(outputs)).slice(0, held.rows.length * width),
  });
  const all = mixed(({ selection }) => selection?.outputs ?? new Float64Array());
  const rows = subset(data, held.rows);
  const residuals = addScaled(classifies ? softmax(all.outputs, width) : all.outputs, -1, rows.y);
  const errorsOf = (j: number) => columnOf(residuals, width, j);
  const checked = evenSample(data.rows, policy.sample.linear);
  const own = subset(data, checked);
  const misses = addScaled(
    new ColumnRunner(lower({ encoding, members })).outputs(rowsOfExamples(examples, checked).inputs, own.rows),
    -1,
    own.y,
  );
  const trainingSquares = classifies ? new Float64Array(width) : meanRow(product(misses, misses), width, own.weights);
  const geometry = splitter.layout.time || run.interruption ? undefined : geometries[0];
  const disagreements = geometry && disagreementOf(study, comparisons, examples, depth, geometry.fillsBox);
  const expectations = Array.from(indices(width), (j) =>
    expectationOf(
      study,
      held,
      errorsOf(j),
      rowShares(rows),
      trainingSquares[j],
      geometries[j] ?? geometries[0],
      disagreements?.[j],
    ),
  );

  const known = splitter.factors.length - 1;
  const worst = argMax(
    splitter.factors.map((_, factor) =>
      factor === known && known > 0 ? 0 : sum(expectations.map(({ measured }) => measured[factor])),
    ),
  );
  const entries = (factor: number) => indices(held.rows.length).filter((entry) => held.factors[entry] === factor);
  function expected(factor: number, size: (expectation: Expectation) => number): HeldOut | undefined {
    const own = entriesOf(all, entries(factor), width);
    if (own.rows.length === 0) return undefined;
    return classifies
      ? own
      : resized(
          own,
          data,
          expectations.map((it) => Math.sqrt(size(it) / it.measured[factor]) || 1),
        );
  }
  const hasLinear = comparisons.every(({ trials, proposal }) => trials.fitsOf(proposal.linear).length >= depth);
  return {
    ...common,
    split: describeSplit(splitter),
    heldOut: expected(worst, ({ fresh }) => fresh),
    known: known > 0 ? expected(known, (own) => own.known) : undefined,
    latest: await onLatestRows(study, comparisons, examples),
    linear: hasLinear
      ? entriesOf(
          mixed(({ trials, proposal }) => trials.outputsOf(proposal.linear, depth)),
          entries(worst),
          width,
        )
      : undefined,
    uncertainty:
      geometries.length > 0
        ? calibratedUncertainty(geometries, expectations, all, splitter.layout.time ? depth : piecesIn(study, depth))
        : undefined,
    stop:
      run.interruption ??
      (classifies
        ? { code: 'budget', message: 'no other candidate did better within the budget.' }
        : stopOf(study, own, misses, expectations)),
  };
}

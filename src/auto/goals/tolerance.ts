/** The best model first, and then the smallest one that stays within the tolerance, at the rows and between them. */

import { argMax, joined, largest, sum } from '../../core/arrays.ts';
import { evenSample } from '../../core/scattered.ts';
import { counted, figure, quoted } from '../../core/words.ts';
import { decodeOutputs } from '../../data/decode.ts';
import { type Examples, encode, rowsOfExamples } from '../../data/encode.ts';
import { type Encoding, features } from '../../data/encoding.ts';
import type { RawColumns } from '../../data/match.ts';
import { Splitter } from '../../data/split/splitter.ts';
import { predictColumns } from '../../engine/predict/columns.ts';
import { addScaled, norm, scaled } from '../../linalg/vector.ts';
import type { Predictive } from '../../model/lower.ts';
import { liveWeights, type Member } from '../../network/network.ts';
import { kernelDoubter } from '../../uncertainty/kernel-doubt.ts';
import { workFor } from '../budget.ts';
import { handedOn, inputsAround, taught } from '../distil.ts';
import type { Outcome } from '../outcome.ts';
import { policy } from '../policy.ts';
import type { Run } from '../run.ts';
import { plainInputsOf, without } from '../sample.ts';
import { type Sample, Study } from '../study.ts';
import type { Goal } from './goal.ts';
import { smallestWithin } from './smallest.ts';

/** Points between the rows: to fit, and to check. */
const POINTS = { fitted: 600, checked: 6000 };
/** The best model's worst error is about this many of its standard errors. */
const WORST_CASE = 2.5;
/** With less of the tolerance left than this, no smaller model is worth seeking. */
const LEAST_ROOM = 0.05;

/** Targets, each with the error that it may have, row by row, in the units of the tolerance. */
interface Bounds {
  readonly examples: Examples;
  readonly room: Float64Array;
}

const unitsOf = ({ targets, rows }: Examples, relative?: boolean) =>
  new Float64Array(rows * targets.length).map((_, at) =>
    relative ? Math.abs(targets[at % targets.length][Math.floor(at / targets.length)]) : 1,
  );

function errorsOf(model: Predictive, examples: Examples, relative?: boolean): Float64Array {
  const [{ targets }, units] = [examples, unitsOf(examples, relative)];
  const predictions = predictColumns(model)(examples.inputs, examples.rows);
  return predictions.map(
    (value, at) => Math.abs(value - targets[at % targets.length][Math.floor(at / targets.length)]) / units[at],
  );
}

/** How far the best model may be from the truth at these points. The rows' own noise does not count. */
function ownErrors(best: Outcome, points: Examples, relative?: boolean): Float64Array {
  const { encoding, uncertainty } = best;
  const units = unitsOf(points, relative);
  if (uncertainty?.basis !== 'kernel') return units.map(() => 0);
  const latent = { ...uncertainty, targets: uncertainty.targets.map((target) => ({ ...target, flat: 0 })) };
  const { outputs, errors } = kernelDoubter(best, latent)(points.inputs, points.rows);
  const [low, high] = [-1, 1].map((sign) => decodeOutputs(encoding, addScaled(outputs, sign * WORST_CASE, errors)));
  return units.map((unit, at) => Math.abs(high[at] - low[at]) / 2 / unit);
}

function together(parts: readonly Bounds[]): Bounds {
  const columns = (of: (examples: Examples) => RawColumns) =>
    of(parts[0].examples).map((_, at) => joined(parts.map(({ examples }) => of(examples)[at])));
  const rows = sum(parts.map(({ examples }) => examples.rows));
  return {
    examples: { rows, inputs: columns(({ inputs }) => inputs), targets: columns(({ targets }) => targets) },
    room: joined(parts.map(({ room }) => room)),
  };
}

function someOf({ examples, room }: Bounds, most: number): Bounds {
  const [rows, { length }] = [evenSample(examples.rows, most), examples.targets];
  return {
    examples: rowsOfExamples(examples, rows),
    room: new Float64Array(rows.length * length).map(
      (_, at) => room[rows[Math.floor(at / length)] * length + (at % length)],
    ),
  };
}

/** A study in which an error of 1 uses up a point's room. */
function studyWithin(run: Run, goal: Goal, encoding: Encoding, { examples, room }: Bounds): Study {
  const rows = encode(encoding, examples, { relative: run.recipe.relative, raw: true });
  const scales = encoding.output.task === 'regress' ? encoding.output.targets.map(({ scale }) => scale) : [];
  const factors = room.map((own, at) => (rows.errorScales?.[at] ?? scales[at % scales.length]) / own);
  const size = norm(factors) / Math.sqrt(factors.length);
  const data = { ...rows, errorScales: scaled(factors, 1 / size) };
  const plan = {
    encoding,
    data,
    goal,
    splitter: Splitter.ofRows(data.rows),
    folds: [],
    spans: [],
    work: run.effort * workFor(data),
  };
  return new Study(run, { ...plan, plainInputs: plainInputsOf(run, encoding, examples) });
}

function whereToAdd({ inputs }: Encoding, points: Examples, row: number): string {
  const values = inputs.flatMap((input, at) =>
    input.kind === 'number' && input.scale > 0 ? `${quoted(input.name)} = ${figure(points.inputs[at][row], 4)}` : [],
  );
  return values.slice(0, 8).join(', ');
}

export async function fitWithin(
  run: Run,
  whole: Sample,
  goal: Goal,
  fitBest: (sample: Sample) => Promise<Outcome>,
): Promise<Outcome> {
  const { tolerance = Infinity, relative, split } = run.recipe;
  const best = await fitBest(whole);
  if (run.interruption) return best;
  const { encoding } = best;
  const { examples } = without(whole, best.discounted ?? new Int32Array()).sample;
  const width = examples.targets.length;
  const points = taught(best, inputsAround({ encoding, examples }, split === 'rows' ? 0 : POINTS.checked, run.random));
  const own = points.rows > 0 ? ownErrors(best, points, relative) : new Float64Array();
  const atRows = {
    examples: { ...examples, weights: undefined },
    room: new Float64Array(examples.rows * width).fill(tolerance),
  };
  const between = { examples: points, room: own.map((error) => tolerance - error) };
  const [doubt, all] = [largest(own) ?? 0, together([atRows, between])];
  const worstOf = (members: readonly Member[]) =>
    largest(errorsOf({ encoding, members }, all.examples, relative).map((error, at) => error / all.room[at]));
  const missed = (message: string): Outcome => ({
    ...best,
    stop: run.interruption ?? { code: 'tolerance-not-met', message },
  });
  if (doubt > tolerance)
    return missed(
      `the rows are too far apart to show that the tolerance ${figure(tolerance)} holds between them: the best model may be off by ${figure(doubt)} there. Add rows near ${whereToAdd(encoding, points, Math.floor(argMax(own) / width))}, or allow more. --split rows asks for the rows alone.`,
    );

  const bestPasses = worstOf(best.members) <= 1;
  const fitted = together([someOf(atRows, policy.newton.sampleRows), someOf(between, POINTS.fitted)]);
  const mostWeights = bestPasses && run.recipe.hidden === undefined ? liveWeights(best.members) : Infinity;
  const isWorthSeeking =
    doubt < (1 - LEAST_ROOM) * tolerance &&
    worstOf(best.members) < policy.judge.outclassed &&
    features(encoding).length > 0;
  const small = isWorthSeeking
    ? await smallestWithin(studyWithin(run, goal, encoding, fitted), (member) => worstOf([member]), mostWeights)
    : undefined;
  const outcome = small
    ? { ...handedOn(best, [small], whole.examples), notes: best.notes.filter((note) => !note.startsWith('Chosen')) }
    : best;
  const [onRows, size] = [
    largest(errorsOf(outcome, atRows.examples, relative)),
    counted(liveWeights(outcome.members), 'weight'),
  ];
  if (!small && !bestPasses)
    return missed(
      `the best worst error found, ${figure(onRows)} (${size}), is above the tolerance ${figure(tolerance)}. Allow more, or try --effort thorough.`,
    );
  const elsewhere = points.rows > 0 ? largest(addScaled(errorsOf(outcome, points, relative), 1, own)) : undefined;
  const message = `worst error ${figure(onRows)} at the rows${elsewhere === undefined ? '' : `, and up to ${figure(elsewhere)} between them,`} is within the tolerance ${figure(tolerance)} (${size}).`;
  return { ...outcome, stop: run.interruption ?? { code: 'tolerance-met', message } };
}

import { argMax } from '../core/arrays.ts';
import { isEarly, type StopCode } from '../core/stop.ts';
import { counted } from '../core/words.ts';
import { decoderOf } from '../data/decode.ts';
import { type Examples, rowsOfExamples } from '../data/encode.ts';
import { describeTransforms, type Encoding, hasLabels, targetNames, taskOf, viewOf } from '../data/encoding.ts';
import { describeNumbers } from '../data/learn-encoding.ts';
import { type Errors, measureErrors } from '../data/measures.ts';
import { describeCells } from '../data/outliers.ts';
import type { Prepared } from '../data/prepare.ts';
import { describeSplit } from '../data/split/find.ts';
import { predictColumns } from '../engine/predict/columns.ts';
import { describeNetwork, liveWeights } from '../network/network.ts';
import type { Recipe } from '../options/fit.ts';
import { kernelsOf, type Platform } from '../runtime/platform.ts';
import type { HeldOut, TracePoint, Trained } from '../training/trainer.ts';
import { estimateUncertainty } from '../uncertainty/estimate.ts';
import { type Evaluation, evaluationOf, mainError } from './evaluation.ts';
import { Model } from './model.ts';

/** An account of a fit, as `--json` prints it. */
export interface Summary {
  readonly task: 'regress' | 'classify';
  readonly rows: number;
  readonly targets: readonly string[];
  readonly inputs: readonly string[];
  /** The layer sizes of each network that the model averages. */
  readonly networks: readonly string[];
  /** Non-zero weights and biases, over all networks. */
  readonly weights: number;
  /** Whether the errors below are shares of the target. */
  readonly relative: boolean;
  /** The transform of each column that has one, as a formula. */
  readonly transforms: Readonly<Record<string, string>>;
  /** Over all rows, discounted ones too. */
  readonly training: Evaluation;
  /** The error to expect at new settings. Absent where the method holds no rows out, or there are too few. */
  readonly heldOut?: Evaluation;
  /** How rows were held out, as a sentence. */
  readonly split?: string;
  /** Where whole levels, runs or groups were held out: the error to expect within known ones. */
  readonly known?: Evaluation;
  /** Where a date is among the inputs: the error on the latest rows, of a fit to the earlier ones. */
  readonly latest?: Evaluation;
  /** The errors of always answering the mean or the commonest class, on the held-out rows or else on all. */
  readonly baseline: Evaluation;
  /** The targets on which the model is no better than that. */
  readonly noBetter: readonly string[];
  /** A linear fit's errors on the held-out rows. */
  readonly linear?: Evaluation;
  /** For each class that has held-out rows, the share of them that got it. */
  readonly recall?: Readonly<Record<string, number>>;
  /** Where the rows that the fit left out stand in the source. No held-out error counts them. */
  readonly discounted?: readonly string[];
  /** The training error without those rows. */
  readonly kept?: Evaluation;
  readonly stop: StopCode;
  readonly stopReason: string;
  readonly stoppedEarly: boolean;
  readonly notes: readonly string[];
}

export interface FitResult {
  readonly model: Model;
  readonly summary: Summary;
  /** The learning curve. */
  readonly trace: readonly TracePoint[];
  /** The predictions behind `summary.heldOut`, row by row, and where each row stands in the source. */
  readonly heldOut?: { readonly places: readonly string[]; readonly predictions: Float64Array };
}

/** What the model would say if it knew only the targets' means, or the classes' shares. */
function baselineOf({ output }: Encoding, { targets, weights }: Examples): Float64Array {
  if (output.task === 'regress') return Float64Array.from(targets, (values) => describeNumbers(values, weights).centre);
  const counts = new Float64Array(output.classes.length);
  for (const [row, label] of targets[0].entries()) counts[label] += weights?.[row] ?? 1;
  return counts;
}

function recallOf({ output }: Encoding, labels: ArrayLike<number>, probabilities: Float64Array): Summary['recall'] {
  if (output.task === 'regress') return undefined;
  const { length } = output.classes;
  const [seen, found] = [new Float64Array(length), new Float64Array(length)];
  for (let row = 0; row < labels.length; row++) {
    seen[labels[row]]++;
    if (argMax(probabilities.subarray(row * length, (row + 1) * length)) === labels[row]) found[labels[row]]++;
  }
  return Object.fromEntries(output.classes.flatMap((name, j) => (seen[j] > 0 ? [[name, found[j] / seen[j]]] : [])));
}

/** An error that is not below this share of the baseline's is no gain. */
const USEFUL = 0.95;

function noBetterThan(baseline: Evaluation, errors: Evaluation, targets: readonly string[]): string[] {
  return targets.filter(
    (name) => mainError(baseline, name) > 0 && mainError(errors, name) >= USEFUL * mainError(baseline, name),
  );
}

function outlierNote(
  { examples, placeOf }: Prepared,
  { encoding, discounted }: Trained,
  fitted: Float64Array,
): string[] {
  if (!discounted?.length || encoding.output.task === 'classify') return [];
  const { targets } = encoding.output;
  const cells = Array.from(discounted, (row) => {
    const j = argMax(
      targets.map(
        ({ min, max }, own) =>
          Math.abs(fitted[row * targets.length + own] - examples.targets[own][row]) / (max - min) || 0,
      ),
    );
    return { place: placeOf(row), name: targets[j].name, value: examples.targets[j][row] };
  });
  return [
    `Left out ${counted(cells.length, 'row')} whose target is far beyond all other errors: ${describeCells(cells)}.`,
  ];
}

/** Measures what a trainer made, and wraps it for the user. */
export function resultOf(prepared: Prepared, trained: Trained, recipe: Recipe, platform: Platform): FitResult {
  const { examples } = prepared;
  const { encoding, members, heldOut, discounted, stop, trace } = trained;
  const relative = recipe.relative ?? false;
  const decode = decoderOf(encoding);
  const truthOf = (rows: Int32Array) => rowsOfExamples({ ...examples, inputs: [] }, rows);
  const errorsOn = (own?: HeldOut) => own && measureErrors(encoding, decode(own.outputs), truthOf(own.rows), relative);
  const named = (errors?: Errors) => errors && evaluationOf(encoding, errors);
  const fitted = trained.fittedOutputs
    ? decode(trained.fittedOutputs)
    : predictColumns({ encoding, members })(examples.inputs, examples.rows);
  const [trainingErrors, heldOutErrors] = [measureErrors(encoding, fitted, examples, relative), errorsOn(heldOut)];
  const kept = {
    ...examples,
    weights: discounted?.length
      ? (examples.weights?.slice() ?? new Float64Array(examples.rows).fill(1))
      : examples.weights,
  };
  for (const row of discounted ?? []) kept.weights?.fill(0, row, row + 1);
  const [usual, compared] = [baselineOf(encoding, kept), heldOut ? truthOf(heldOut.rows) : kept];
  const answers = new Float64Array(compared.rows * usual.length).map((_, at) => usual[at % usual.length]);
  const baseline = evaluationOf(encoding, measureErrors(encoding, answers, compared, relative));
  const predictions = heldOut && decode(heldOut.outputs);

  const kernels = kernelsOf(platform);
  const provenance = { options: recipe, kernels, rows: examples.rows, stop, trainingErrors, heldOutErrors };
  const uncertainty = hasLabels(encoding)
    ? undefined
    : (trained.uncertainty ?? estimateUncertainty(examples, trained, recipe));
  const training = evaluationOf(encoding, trainingErrors);
  const summary: Summary = {
    task: taskOf(encoding),
    rows: examples.rows,
    targets: targetNames(encoding),
    inputs: encoding.inputs.map(({ name }) => name),
    networks: members.map(({ network }) => describeNetwork(network)),
    weights: liveWeights(members),
    relative,
    transforms: describeTransforms(viewOf(encoding, { plain: members.every(({ plain }) => plain) })),
    training,
    heldOut: named(heldOutErrors),
    split: heldOut && (trained.split ?? describeSplit(prepared.splitter())),
    known: named(errorsOn(trained.known)),
    latest: named(errorsOn(trained.latest)),
    baseline,
    noBetter: noBetterThan(baseline, named(heldOutErrors) ?? training, targetNames(encoding)),
    linear: named(errorsOn(trained.linear)),
    recall: predictions && recallOf(encoding, compared.targets[0], predictions),
    discounted: discounted && Array.from(discounted, (row) => prepared.placeOf(row)),
    kept: discounted?.length ? named(measureErrors(encoding, fitted, kept, relative)) : undefined,
    stop: stop.code,
    stopReason: stop.message,
    stoppedEarly: isEarly(stop),
    notes: [
      ...prepared.notes,
      ...(recipe.goal === 'robust' ? [] : outlierNote(prepared, trained, fitted)),
      ...trained.notes,
    ],
  };
  const places = Array.from(heldOut?.rows ?? [], (row) => prepared.placeOf(row));
  return {
    model: new Model({ encoding, members, provenance, uncertainty, margin: trained.margin, teacher: trained.teacher }),
    summary,
    trace,
    heldOut: predictions && { places, predictions },
  };
}

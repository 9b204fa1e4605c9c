import { argMax, columnOf, indices, pick } from '../core/arrays.ts';
import { counted } from '../core/words.ts';
import { type Examples, rowsOfExamples } from '../data/encode.ts';
import { type Encoding, featuresOf, hasLabels, outputWidth } from '../data/encoding.ts';
import type { RawColumns } from '../data/match.ts';
import { type Prepared, type PrepareOptions, prepare } from '../data/prepare.ts';
import { slopeColumns } from '../data/slopes.ts';
import type { Table } from '../data/table.ts';
import { predictColumns } from '../engine/predict/columns.ts';
import type { Predictive } from '../model/lower.ts';
import type { ModelData } from '../model/model.ts';
import { Intervals } from '../uncertainty/intervals.ts';

/** Values with one array for each target, or for each class's probability. */
export type Outputs = readonly Float64Array[];

export interface Sample extends Examples {
  /** What these rows are to the model, such as "held-out". Every figure says it. */
  readonly kind: string;
  readonly predicted: Outputs;
  placeOf(row: number): string;
}

export interface View {
  readonly encoding: Encoding;
  readonly relative: boolean;
  readonly tolerance?: number;
  predict(inputs: RawColumns): Outputs;
  /** The ends of the prediction intervals, where the model has them. */
  readonly interval?: (inputs: RawColumns) => { readonly low: Outputs; readonly high: Outputs };
  /** The rows that the model is drawn over. */
  readonly rows: Sample;
  /** The rows that its errors are measured on: held-out ones, where there are any. */
  readonly judged: Sample;
  readonly discounted?: Sample;
}

export const COVERAGE = 0.95;

export const describeRows = ({ rows, kind }: Sample): string => counted(rows, `${kind} row`);

/** The training rows that have no held-out error, and so leave gaps in its charts. */
export const unjudgedRows = ({ rows, judged }: View): number =>
  judged.kind === 'held-out' ? Math.max(0, rows.rows - judged.rows) : 0;

export const byOutput = (values: Float64Array, width: number): Outputs =>
  Array.from({ length: width }, (_, j) => columnOf(values, width, j));

/** The inverse of `byOutput`. */
export function interleaved(outputs: Outputs): Float64Array {
  const { length: width } = outputs;
  return new Float64Array(width * outputs[0].length).map((_, at) => outputs[at % width][Math.floor(at / width)]);
}

export function someRows(sample: Sample, rows: Int32Array, kind = sample.kind): Sample {
  const predicted = sample.predicted.map((values) => pick(values, rows));
  return { ...rowsOfExamples(sample, rows), kind, predicted, placeOf: (row) => sample.placeOf(rows[row]) };
}

function intervalsOf(model: ModelData): View['interval'] {
  const [intervals, width] = [new Intervals(model), outputWidth(model.encoding)];
  return (inputs) => {
    const { low, high } = intervals.ends(intervals.standardErrors(inputs, inputs[0].length), COVERAGE);
    return { low: byOutput(low, width), high: byOutput(high, width) };
  };
}

/** The rows of a table that a fit with these options would use. */
export function rowsFor(encoding: Encoding, table: Table, options: PrepareOptions = {}): Prepared {
  // Slopes are not drawn, so a fault in one that the fit ignored must not matter here.
  const ignore = slopeColumns(table).map(({ column }) => table.columns.indexOf(column) + 1);
  return prepare(table, { ...options, ignore }, encoding);
}

/** A model, finished or not, over rows that were prepared with its encoding. */
export function viewOf(model: Predictive | ModelData, { examples, placeOf }: Prepared, kind: string): View {
  const [{ encoding }, predictor] = [model, predictColumns(model)];
  const predict = (inputs: RawColumns) => byOutput(predictor(inputs, inputs[0].length), outputWidth(encoding));
  const rows = { ...examples, kind, predicted: predict(examples.inputs), placeOf };
  if (!('provenance' in model)) return { encoding, relative: false, predict, rows, judged: rows };
  const { relative = false, tolerance } = model.provenance.options as Pick<Partial<View>, 'relative' | 'tolerance'>;
  const interval = model.uncertainty && !hasLabels(encoding) ? intervalsOf(model) : undefined;
  return { encoding, relative, tolerance, predict, interval, rows, judged: rows };
}

/** The judged rows as a classifier's. For one of several yes/no targets, they have that target alone. Nothing for numbers. */
export function classesOf({ encoding: { output }, judged }: View, target: number) {
  if (output.task === 'classify') return { classes: output.classes, sample: judged };
  const [{ classes }, yes] = [output.targets[target], judged.predicted[target]];
  return (
    classes && {
      classes,
      sample: { ...judged, targets: [judged.targets[target]], predicted: [yes.map((p) => 1 - p), yes] },
    }
  );
}

/** Predicted minus actual, or with `relative` that as a share of actual. */
export const errorsOf = ({ predicted, targets }: Sample, target: number, relative: boolean): Float64Array =>
  predicted[target].map((value, row) => (value - targets[target][row]) / (relative ? targets[target][row] : 1));

export const chosenClasses = ({ predicted, rows }: Sample): Int32Array =>
  indices(rows).map((row) => argMax(predicted.map((probabilities) => probabilities[row])));

export const rowsWhere = (values: ArrayLike<number>, wanted: number): Int32Array =>
  indices(values.length).filter((row) => values[row] === wanted);

/** The positions of the inputs that the model reads. */
export const inputsInUse = ({ inputs }: Encoding): number[] =>
  inputs.flatMap((input, position) => (featuresOf(input).length > 0 ? [position] : []));

export const numbersInUse = (encoding: Encoding): number[] =>
  inputsInUse(encoding).filter((position) => {
    const input = encoding.inputs[position];
    return input.kind === 'number' && input.max > input.min;
  });

export const targetOf = ({ output }: Encoding, target: number) =>
  (output as Extract<Encoding['output'], { task: 'regress' }>).targets[target];

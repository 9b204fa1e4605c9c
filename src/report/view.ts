/** A model beside labelled rows: what every plot of a fit is drawn from. */
import { argMax, indices } from '../core/arrays.ts';
import type { Examples } from '../data/encode.ts';
import { type Encoding, outputWidth } from '../data/encoding.ts';
import type { RawColumns } from '../data/match.ts';
import { type PrepareOptions, prepare } from '../data/prepare.ts';
import type { Table } from '../data/table.ts';
import { type ColumnPredictor, predictColumns } from '../engine/predict/columns.ts';
import type { Predictive } from '../model/lower.ts';

export interface View extends Examples {
  readonly encoding: Encoding;
  readonly predict: ColumnPredictor;
  /** One array for each target, or for each class's probability. */
  readonly predicted: readonly Float64Array[];
  placeOf(row: number): string;
}

/** Splits row-by-row predictions into one array for each output. */
export function outputsOf({ encoding, predict }: Pick<View, 'encoding' | 'predict'>, inputs: RawColumns) {
  const [rows, width] = [inputs[0].length, outputWidth(encoding)];
  const values = predict(inputs, rows);
  return Array.from({ length: width }, (_, j) => Float64Array.from(indices(rows), (row) => values[row * width + j]));
}

/** Rows without a target, or of no weight, are left out as they are in training. */
export function viewOf(model: Predictive, table: Table, weight?: PrepareOptions['weight']): View {
  const { encoding, examples, placeOf } = prepare(table, { weight }, model.encoding);
  const predict = predictColumns(model);
  return { ...examples, encoding, predict, predicted: outputsOf({ encoding, predict }, examples.inputs), placeOf };
}

/** Predicted minus actual, or with `relative` that as a percentage of actual. */
export const errorsOf = ({ predicted, targets }: View, target: number, relative = false): Float64Array =>
  predicted[target].map((value, row) => (value - targets[target][row]) * (relative ? 100 / targets[target][row] : 1));

export const chosenClasses = ({ predicted, rows }: View): Int32Array =>
  indices(rows).map((row) => argMax(predicted.map((probabilities) => probabilities[row])));

export const rowsWhere = (values: ArrayLike<number>, wanted: number): Int32Array =>
  indices(values.length).filter((row) => values[row] === wanted);

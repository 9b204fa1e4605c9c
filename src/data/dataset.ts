import { pick, sum } from '../core/arrays.ts';
import { evenSample } from '../core/scattered.ts';

/** Rows as a network sees them: scaled numbers, row by row. Classes are one target each. */
export interface Dataset {
  readonly rows: number;
  readonly inputs: number;
  readonly outputs: number;
  readonly x: Float64Array | Float32Array;
  readonly y: Float64Array;
  /** How many rows each stands for. 1 if absent. */
  readonly weights?: Float64Array;
  /** What each error is multiplied by, laid out like `y`. 1 if absent. */
  readonly errorScales?: Float64Array;
}

export const totalWeight = (data: Dataset): number => (data.weights ? sum(data.weights) : data.rows);

/** Row weights that sum to 1. */
export function rowShares(data: Dataset): Float64Array {
  const total = totalWeight(data);
  return data.weights?.map((weight) => weight / total) ?? new Float64Array(data.rows).fill(1 / total);
}

function takeRows<Values extends Dataset['x']>(values: Values, width: number, rows: ArrayLike<number>): Values {
  const taken = new (values.constructor as new (length: number) => Values)(rows.length * width);
  for (let i = 0; i < rows.length; i++) taken.set(values.subarray(rows[i] * width, (rows[i] + 1) * width), i * width);
  return taken;
}

export function subset(data: Dataset, rows: ArrayLike<number>): Dataset {
  return {
    ...data,
    rows: rows.length,
    x: takeRows(data.x, data.inputs, rows),
    y: takeRows(data.y, data.outputs, rows),
    weights: data.weights && pick(data.weights, rows),
    errorScales: data.errorScales && takeRows(data.errorScales, data.outputs, rows),
  };
}

function takeColumns<Values extends Dataset['x']>(values: Values, width: number, columns: ArrayLike<number>): Values {
  const taken = new (values.constructor as new (length: number) => Values)((values.length / width) * columns.length);
  for (let from = 0, at = 0; from < values.length; from += width)
    for (let i = 0; i < columns.length; i++) taken[at++] = columns[i] < 0 ? 0 : values[from + columns[i]];
  return taken;
}

/** The same rows with the inputs at these positions. Position -1 gives zeros. */
export const withInputs = (data: Dataset, inputs: ArrayLike<number>): Dataset => ({
  ...data,
  inputs: inputs.length,
  x: takeColumns(data.x, data.inputs, inputs),
});

export const withTarget = (data: Dataset, target: number): Dataset => ({
  ...data,
  outputs: 1,
  y: takeColumns(data.y, data.outputs, [target]),
  errorScales: data.errorScales && takeColumns(data.errorScales, data.outputs, [target]),
});

/** A dataset from numbers that need no scaling. */
export function datasetOf(x: readonly (readonly number[])[], y: readonly (readonly number[])[]): Dataset {
  const [inputs, outputs] = [x[0].length, y[0].length];
  return { rows: x.length, inputs, outputs, x: Float64Array.from(x.flat()), y: Float64Array.from(y.flat()) };
}

/** At most `most` of the rows, spread over the table. */
export const someRows = (data: Dataset, most: number): Dataset =>
  data.rows > most ? subset(data, evenSample(data.rows, most)) : data;

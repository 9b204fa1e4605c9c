import { indices, pick } from '../core/arrays.ts';
import { derivative } from '../core/derivative.ts';
import { type Formula, functionOf } from '../core/formula.ts';
import type { Dataset } from './dataset.ts';
import { type Encoding, features, outputWidth, RAW, scaledValue } from './encoding.ts';
import type { RawColumns } from './match.ts';
import type { KnownSlopes } from './slopes.ts';

/** Labelled rows in raw units. */
export interface Examples {
  readonly rows: number;
  readonly inputs: RawColumns;
  readonly targets: RawColumns;
  readonly weights?: Float64Array;
  readonly slopes?: readonly KnownSlopes[];
}

export interface EncodeOptions {
  /** Measure errors as a share of the target. */
  readonly relative?: boolean;
  /** Weigh the errors of a transformed target as they are in its raw units. */
  readonly raw?: boolean;
  /** Hold the inputs in float32, for mini-batch training. */
  readonly single?: boolean;
}

/** Rows are turned a block at a time, so that the lines being written stay in the cache. */
const BLOCK = 256;
/** Inputs of this size go in memory that threads share, so that no task needs a copy of them. */
const SHARED_FROM_BYTES = 4e6;

let lastByteTable: { key: string; values: Float64Array } | undefined;

/** A formula's value at each byte. Pixels share a formula, and so one table, which stays in the cache. */
function byteTable(formula: Formula): Float64Array {
  const key = JSON.stringify(formula);
  if (lastByteTable?.key !== key)
    lastByteTable = { key, values: Float64Array.from(indices(256), functionOf(formula, RAW)) };
  return lastByteTable.values;
}

/** Fills one feature's place in rows `from` to `to`. Bytes have so few values that each is computed once. */
function filler(formula: Formula, values: RawColumns[number], x: Dataset['x'], feature: number, width: number) {
  if (values instanceof Uint8Array && values.length > 256) {
    const known = byteTable(formula);
    return (from: number, to: number) => {
      for (let row = from; row < to; row++) x[row * width + feature] = known[values[row]];
    };
  }
  const compute = functionOf(formula, RAW);
  return (from: number, to: number) => {
    for (let row = from; row < to; row++) x[row * width + feature] = compute(values[row]);
  };
}

/** The network's inputs, row by row. */
export function encodeInputs(encoding: Encoding, columns: RawColumns, rows: number, single = false): Dataset['x'] {
  const all = features(encoding);
  const Floats = single ? Float32Array : Float64Array;
  const bytes = rows * all.length * Floats.BYTES_PER_ELEMENT;
  const shares = bytes >= SHARED_FROM_BYTES && typeof SharedArrayBuffer !== 'undefined';
  const x = new Floats(new (shares ? SharedArrayBuffer : ArrayBuffer)(bytes) as ArrayBuffer);
  const fillers = all.map(({ input, formula }, feature) => filler(formula, columns[input], x, feature, all.length));
  for (let from = 0; from < rows; from += BLOCK) for (const fill of fillers) fill(from, Math.min(rows, from + BLOCK));
  return x;
}

export function encode(encoding: Encoding, examples: Examples, options: EncodeOptions = {}): Dataset {
  const { rows, targets, weights } = examples;
  const { output } = encoding;
  const outputs = outputWidth(encoding);
  const y = new Float64Array(rows * outputs);
  const isTransformed = options.raw && output.task === 'regress' && output.targets.some(({ transform }) => transform);
  const errorScales = options.relative || isTransformed ? new Float64Array(rows * outputs) : undefined;
  if (output.task === 'classify') for (let row = 0; row < rows; row++) y[row * outputs + targets[0][row]] = 1;
  else
    output.targets.forEach((target, j) => {
      const formula = scaledValue(target);
      if (target.scale > 0) filler(formula, targets[j], y, j, outputs)(0, rows);
      if (!errorScales) return;
      const slope = target.scale > 0 ? functionOf(derivative(formula, RAW), RAW) : () => Infinity;
      for (let row = 0; row < rows; row++)
        errorScales[row * outputs + j] =
          1 / Math.abs(slope(targets[j][row]) * (options.relative ? targets[j][row] : 1));
    });
  const x = encodeInputs(encoding, examples.inputs, rows, options.single);
  return { rows, inputs: rows > 0 ? x.length / rows : features(encoding).length, outputs, x, y, weights, errorScales };
}

export const rowsOfExamples = ({ inputs, targets, weights, slopes }: Examples, rows: Int32Array): Examples => ({
  rows: rows.length,
  inputs: inputs.map((values) => pick(values, rows)),
  targets: targets.map((values) => pick(values, rows)),
  weights: weights && pick(weights, rows),
  ...(slopes && { slopes: slopes.map((own) => ({ ...own, values: pick(own.values, rows) })) }),
});

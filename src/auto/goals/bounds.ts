/** Points at which a model is held to a tolerance. */

import { indices, joined, largest, sum } from '../../core/arrays.ts';
import { type Examples, rowsOfExamples } from '../../data/encode.ts';
import type { RawColumns } from '../../data/match.ts';
import { predictColumns } from '../../engine/predict/columns.ts';
import type { Predictive } from '../../model/lower.ts';

/** Targets, each with the error that it may have, row by row, in the units of the tolerance. */
export interface Bounds {
  readonly examples: Examples;
  readonly room: Float64Array;
  /** Whether those units are shares of the target. */
  readonly relative?: boolean;
}

/** The targets, row by row. */
const valuesOf = ({ targets, rows }: Examples) =>
  new Float64Array(rows * targets.length).map((_, at) => targets[at % targets.length][Math.floor(at / targets.length)]);

/** What each error is divided by, to be in the units of the tolerance. */
export const unitsOf = (examples: Examples, relative?: boolean): Float64Array =>
  valuesOf(examples).map((value) => (relative ? Math.abs(value) : 1));

export function errorsOf(model: Predictive, { examples, relative }: Omit<Bounds, 'room'>): Float64Array {
  const predictions = predictColumns(model)(examples.inputs, examples.rows);
  return valuesOf(examples).map(
    (value, at) => Math.abs(predictions[at] - value) / (relative ? Math.abs(value) : 1) || 0 * predictions[at],
  );
}

/** For each point, the largest share of its room that the model takes. */
export function usageOf(model: Predictive, bounds: Bounds): Float64Array {
  const [{ rows, targets }, usage] = [bounds.examples, errorsOf(model, bounds)];
  const shares = usage.map((error, at) => (Number.isNaN(error) ? Infinity : error / bounds.room[at]));
  return new Float64Array(rows).map((_, row) =>
    largest(shares.subarray(row * targets.length, (row + 1) * targets.length)),
  );
}

export const atRows = (examples: Examples, tolerance: number, relative?: boolean): Bounds => ({
  examples: { ...examples, weights: undefined },
  room: new Float64Array(examples.rows * examples.targets.length).fill(tolerance),
  relative,
});

export function together(parts: readonly Bounds[]): Bounds {
  const columns = (of: (examples: Examples) => RawColumns) =>
    of(parts[0].examples).map((_, at) => joined(parts.map(({ examples }) => of(examples)[at])));
  const rows = sum(parts.map(({ examples }) => examples.rows));
  return {
    examples: { rows, inputs: columns(({ inputs }) => inputs), targets: columns(({ targets }) => targets) },
    room: joined(parts.map(({ room }) => room)),
    relative: parts[0].relative,
  };
}

export function pointsOf({ examples, room, relative }: Bounds, rows: Int32Array): Bounds {
  const { length } = examples.targets;
  return {
    examples: rowsOfExamples(examples, rows),
    room: Float64Array.from(
      indices(rows.length * length),
      (at) => room[rows[Math.floor(at / length)] * length + (at % length)],
    ),
    relative,
  };
}

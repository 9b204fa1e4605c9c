/** Variance that no covariance sees: tanh units level off far from the data, and a filled-in value looks like any other. */

import { indices } from '../core/arrays.ts';
import { functionOf } from '../core/formula.ts';
import { outputWidth, RAW, scaledValue } from '../data/encoding.ts';
import type { RawColumns } from '../data/match.ts';
import { ColumnRunner } from '../engine/predict/columns.ts';
import { lower, type Predictive } from '../model/lower.ts';
import { rowsOf } from './rows.ts';

/** This many widths of its trained range outside it, an input adds the whole variance of the target. */
const REACH = 0.5;
/** A variance that cannot overflow. */
const FARTHEST = 1e200;

/** Gives a variance for each row and target, in scaled units. `units` is what errors are in proportion to. */
export type ExtrapolationVariance = (columns: RawColumns, rows: number, units?: Float64Array) => Float64Array;

/** Outside the trained range, the variance grows as this `power` of the distance. */
export function extrapolationVariance(model: Predictive, power = 4): ExtrapolationVariance {
  const { inputs } = model.encoding;
  const width = outputWidth(model.encoding);
  let runner: ColumnRunner | undefined;

  /** A missing number could lie anywhere. A quarter of its range to each side of the fill counts as one deviation. */
  function addGaps(columns: RawColumns, input: number, gaps: Int32Array, ends: number[], variances: Float64Array) {
    const own = rowsOf(columns, gaps);
    const [low, high] = ends.map((value) => {
      runner ??= new ColumnRunner(lower(model));
      return runner.outputs(own.with(input, new Float64Array(gaps.length).fill(value)), gaps.length);
    });
    for (let at = 0; at < low.length; at++) {
      const deviation = (high[at] - low[at]) / 2;
      variances[gaps[Math.floor(at / width)] * width + (at % width)] += deviation ** 2;
    }
  }

  return (columns, rows, units) => {
    const variances = new Float64Array(rows * width);
    const distances = new Float64Array(rows);
    inputs.forEach((column, input) => {
      const values = columns[input];
      if (column.kind === 'category') {
        for (let row = 0; row < rows; row++) if (Number.isNaN(values[row])) distances[row] += 1;
        return;
      }
      const { min, max, fill, scale, indicator } = column;
      if (scale === 0 || max === min) return;
      const scaled = column.transform ? functionOf(scaledValue(column), RAW) : (value: number) => value;
      const range = Math.abs(scaled(max) - scaled(min));
      for (let row = 0; row < rows; row++) {
        const end = values[row] < min ? min : values[row] > max ? max : undefined;
        if (end === undefined) continue;
        // Beyond its domain a transform is level, but the variance goes on growing.
        const beyond = Math.max(
          Math.abs(scaled(values[row]) - scaled(end)) / range,
          end === min ? (min - values[row]) / (max - min) : 0,
        );
        distances[row] = Math.min(FARTHEST, distances[row] + (beyond / REACH) ** power);
      }
      // With an indicator the network met such gaps in training, and the calibration covers them.
      if (indicator || !values.includes(Number.NaN)) return;
      const gaps = indices(rows).filter((row) => Number.isNaN(values[row]));
      addGaps(
        columns,
        input,
        gaps,
        [Math.max(min, fill - (max - min) / 4), Math.min(max, fill + (max - min) / 4)],
        variances,
      );
    });
    return variances.map((variance, at) => variance + distances[Math.floor(at / width)] * (units?.[at] ?? 1) ** 2);
  };
}

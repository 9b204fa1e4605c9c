/** What every measure of a model's uncertainty gives. */
import type { RawColumns } from '../data/match.ts';
import type { Calibration } from '../model/uncertainty.ts';

/** For each row and target, in scaled units. */
export interface StandardErrors {
  readonly outputs: Float64Array;
  readonly errors: Float64Array;
  /** The variance that comes of inputs unlike any in training. `errors` include it. */
  readonly extrapolation: Float64Array;
  /** For each row, 1 where it lies in a hole or an empty corner. */
  readonly isolated?: Uint8Array;
}
export type ErrorModel = (columns: RawColumns, rows: number) => StandardErrors;

/** Linear interpolation between some points, level beyond the first and last. */
export function interpolate(points: Calibration['noise'], output: number): number {
  const next = points.findIndex((point) => point.output > output);
  if (next <= 0) return points[next === 0 ? 0 : points.length - 1].size;
  const [left, right] = [points[next - 1], points[next]];
  return left.size + ((output - left.output) / (right.output - left.output)) * (right.size - left.size);
}

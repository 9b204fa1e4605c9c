/** Box and Cox's transform with a shift, of one column, and its derivatives in both. */
import { dot } from '../../linalg/vector.ts';

export interface Warped {
  /** With a mean of 0. */
  readonly values: Float64Array;
  readonly byPower: Float64Array;
  readonly byShift: Float64Array;
  /** The logarithms of the distances from the origin, with a mean of 0, and their derivatives in the shift. */
  readonly logs: Float64Array;
  readonly logsByShift: Float64Array;
}

export function centred(values: Float64Array): Float64Array {
  let mean = 0;
  for (let i = 0; i < values.length; i++) mean += values[i] / values.length;
  for (let i = 0; i < values.length; i++) values[i] -= mean;
  return values;
}

/** `offsets` run from 0 to 1. The result is scaled so that its slopes multiply to 1, which makes likelihoods under different transforms comparable. */
export function warped(offsets: Float64Array, power: number, logShift: number): Warped {
  const [count, shift] = [offsets.length, Math.exp(logShift)];
  const [values, byPower, byShift, logs, logsByShift] = [0, 1, 2, 3, 4].map(() => new Float64Array(count));
  let [meanLog, meanSlope] = [0, 0];
  for (let i = 0; i < count; i++) {
    logs[i] = Math.log(offsets[i] + shift);
    logsByShift[i] = shift / (offsets[i] + shift);
    meanLog += logs[i] / count;
    meanSlope += logsByShift[i] / count;
  }
  const unit = Math.exp(meanLog);
  for (let i = 0; i < count; i++) {
    logs[i] -= meanLog;
    logsByShift[i] -= meanSlope;
    const log = logs[i];
    const exponent = power * log;
    const grown = Math.expm1(exponent);
    const isSmall = Math.abs(exponent) < 1e-5;
    values[i] = unit * (isSmall ? log * (1 + exponent / 2 + (exponent * exponent) / 6) : grown / power);
    byPower[i] = isSmall ? unit * log * log * (1 / 2 + exponent / 3) : (unit * log * (1 + grown) - values[i]) / power;
    byShift[i] = unit * (1 + grown) * logsByShift[i] + meanSlope * values[i];
  }
  return { values: centred(values), byPower: centred(byPower), byShift: centred(byShift), logs, logsByShift };
}

/** Rescales to a variance of 1, in place. */
export function standardised(column: Warped): Warped {
  const { values, byPower, byShift } = column;
  const squares = dot(values, values) || 1;
  const [scale, alongPower, alongShift] = [
    Math.sqrt(values.length / squares),
    dot(values, byPower) / squares,
    dot(values, byShift) / squares,
  ];
  for (let i = 0; i < values.length; i++) {
    byPower[i] = scale * (byPower[i] - alongPower * values[i]);
    byShift[i] = scale * (byShift[i] - alongShift * values[i]);
    values[i] *= scale;
  }
  return column;
}

/** Errors from the covariance of a network's weights, for models that have no kernel to measure distance by. */

import type { NumberTarget } from '../data/encoding.ts';
import { type Matrix, multiply, transpose } from '../linalg/matrix.ts';
import type { ModelData } from '../model/model.ts';
import { type Calibration, type LinearUncertainty, unpackRoot } from '../model/uncertainty.ts';
import { brokenLine, type Doubter } from './doubt.ts';
import { Probe, type Reading } from './probe.ts';
import { strangeness } from './strangeness.ts';

/** For each row of a basis, the variance of the fitted function there, over that of the noise. */
export function leverages(basis: Matrix, root: Matrix): Float64Array {
  const { rows, columns, data } = multiply(basis, transpose(root));
  const squares = new Float64Array(rows);
  for (let row = 0, at = 0; row < rows; row++) for (let i = 0; i < columns; i++, at++) squares[row] += data[at] ** 2;
  return squares;
}

export interface Doubts extends Omit<Reading, 'basis'> {
  readonly strange: Float64Array;
}

/** Near the data, the members' spread is part of the measured noise, so it counts only where it is the larger. */
export function expectedError(noise: Calibration['noise'], doubts: Doubts, at: number, leverage: number): number {
  const measured = (doubts.units[at] * brokenLine(noise, doubts.outputs[at])) ** 2 * (1 + leverage);
  return Math.sqrt(Math.max(measured, doubts.spread[at]) + doubts.strange[at]);
}

export function linearDoubter(
  model: ModelData,
  targets: readonly NumberTarget[],
  uncertainty: LinearUncertainty,
): Doubter {
  const probe = new Probe(model, targets, uncertainty);
  const strangenessOf = strangeness(model);
  const root = unpackRoot(uncertainty, model.encoding, model.members);
  return (columns, rows) => {
    const reading = probe.read(columns, rows);
    const doubts = { ...reading, strange: strangenessOf(columns, rows, reading.units) };
    const own = leverages(reading.basis, root);
    const sharing = (rows * targets.length) / own.length;
    const errors = reading.outputs.map((_, at) =>
      expectedError(uncertainty.targets[at % targets.length].noise, doubts, at, own[Math.floor(at / sharing)]),
    );
    return { ...doubts, errors };
  };
}

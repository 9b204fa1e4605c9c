/** Errors from the covariance of a network's weights, for models that have no kernel to measure distance by. */

import type { NumberTarget } from '../data/encoding.ts';
import { type Matrix, multiply, transpose } from '../linalg/matrix.ts';
import type { ModelData } from '../model/model.ts';
import { type Calibration, type LinearUncertainty, unpackRoot } from '../model/uncertainty.ts';
import { type ErrorModel, interpolate } from './error-model.ts';
import { extrapolationVariance } from './extrapolation.ts';
import { type Linearisation, Lineariser } from './linearise.ts';

/** For each row of a basis, the variance of the fitted function there, over that of the noise. */
export function leverages(basis: Matrix, root: Matrix): Float64Array {
  const { rows, columns, data } = multiply(basis, transpose(root));
  const squares = new Float64Array(rows);
  for (let row = 0, at = 0; row < rows; row++) for (let i = 0; i < columns; i++, at++) squares[row] += data[at] ** 2;
  return squares;
}

export interface VarianceTerms extends Omit<Linearisation, 'basis'> {
  readonly extrapolation: Float64Array;
}

/** Near the data, the members' spread is part of the measured noise, so it counts only where it is the larger. */
export function expectedError(noise: Calibration['noise'], terms: VarianceTerms, at: number, leverage: number): number {
  const measured = (terms.units[at] * interpolate(noise, terms.outputs[at])) ** 2 * (1 + leverage);
  return Math.sqrt(Math.max(measured, terms.spread[at]) + terms.extrapolation[at]);
}

export function linearErrorModel(
  model: ModelData,
  targets: readonly NumberTarget[],
  uncertainty: LinearUncertainty,
): ErrorModel {
  const lineariser = new Lineariser(model, targets, uncertainty);
  const extrapolationAt = extrapolationVariance(model);
  const root = unpackRoot(uncertainty, model.encoding, model.members);
  return (columns, rows) => {
    const linearised = lineariser.read(columns, rows);
    const terms = { ...linearised, extrapolation: extrapolationAt(columns, rows, linearised.units) };
    const own = leverages(linearised.basis, root);
    const sharing = (rows * targets.length) / own.length;
    const errors = linearised.outputs.map((_, at) =>
      expectedError(uncertainty.targets[at % targets.length].noise, terms, at, own[Math.floor(at / sharing)]),
    );
    return { ...terms, errors };
  };
}

/** Errors that grow with the distance from the rows. */

import { encodeInputs } from '../data/encode.ts';
import { features } from '../data/encoding.ts';
import { featureSpans, pointsOf } from '../data/spans.ts';
import { ColumnRunner } from '../engine/predict/columns.ts';
import { lower, type Predictive } from '../model/lower.ts';
import { type KernelUncertainty, unpackSupports } from '../model/uncertainty.ts';
import { Distance } from './distance.ts';
import { type ErrorModel, interpolate } from './error-model.ts';
import { extrapolationVariance } from './extrapolation.ts';

/** A row is isolated if its error is this many times that at most points between the rows. */
const ISOLATION = 1.5;

export function kernelErrorModel(model: Predictive, uncertainty: KernelUncertainty): ErrorModel {
  const { targets, power } = uncertainty;
  const { encoding } = model;
  const distances = unpackSupports(uncertainty, encoding).map((support) => new Distance(support));
  const [runner, spans, inputs] = [new ColumnRunner(lower(model)), featureSpans(encoding), features(encoding).length];
  // The distance already grows just outside the range, so this has only the far field to cover.
  const extrapolationAt = extrapolationVariance(model, 8);
  return (columns, rows) => {
    const outputs = runner.outputs(columns, rows);
    const points = pointsOf({ x: encodeInputs(encoding, columns, rows), rows, inputs }, spans);
    const each = distances.map((distance) => distance.variances(points).map((variance) => variance ** power));
    const [extrapolation, isolated] = [extrapolationAt(columns, rows), new Uint8Array(rows)];
    const errors = outputs.map((output, at) => {
      const [row, { shape, flat, gain, usual, bands }] = [
        Math.floor(at / targets.length),
        targets[at % targets.length],
      ];
      const square = flat + gain * each[shape][row];
      if (square > ISOLATION ** 2 * (flat + gain * usual)) isolated[row] = 1;
      return Math.sqrt(square * interpolate(bands, output) ** 2 + extrapolation[at]);
    });
    return { outputs, errors, extrapolation, isolated };
  };
}

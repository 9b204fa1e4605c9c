/** Prediction intervals: each row's expected error, times a calibrated quantile. */

import { joined } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { type Decoder, decoderOf } from '../data/decode.ts';
import { hasLabels } from '../data/encoding.ts';
import type { RawColumns } from '../data/match.ts';
import { addScaled } from '../linalg/vector.ts';
import type { ModelData } from '../model/model.ts';
import { LEVELS, type Uncertainty } from '../model/uncertainty.ts';
import { type ErrorModel, interpolate, type StandardErrors } from './error-model.ts';
import { kernelErrorModel } from './kernel-errors.ts';
import { linearErrorModel } from './linear-errors.ts';
import { rowRange } from './rows.ts';

const CHUNK_ROWS = 1024;

/** On this scale the quantiles of an exponential tail lie on a straight line. */
export const exponentialQuantile = (level: number): number => -Math.log1p(-level);

function quantileAt(quantiles: readonly number[], level: number): number {
  const points = LEVELS.map((own, i) => ({ output: exponentialQuantile(own), size: quantiles[i] }));
  const last = points[points.length - 1];
  return (
    interpolate([{ output: 0, size: 0 }, ...points], exponentialQuantile(level)) *
    Math.max(1, exponentialQuantile(level) / last.output)
  );
}

/** In raw units, row by row. */
export interface Ends {
  readonly low: Float64Array;
  readonly high: Float64Array;
}

/** How sure a regression model is. */
export class Intervals {
  private readonly errorModel: ErrorModel;
  private readonly uncertainty: Uncertainty;
  private readonly decode: Decoder;

  constructor(model: ModelData) {
    const { uncertainty, encoding } = model;
    if (encoding.output.task === 'classify' || hasLabels(encoding))
      throw new InputError('A classifier has no intervals. Ask for probabilities (--probabilities) instead.');
    if (!uncertainty)
      throw new InputError('This model carries no measure of its errors. Fit it again to get intervals.');
    this.uncertainty = uncertainty;
    this.decode = decoderOf(encoding);
    this.errorModel =
      uncertainty.basis === 'kernel'
        ? kernelErrorModel(model, uncertainty)
        : linearErrorModel(model, encoding.output.targets, uncertainty);
  }

  standardErrors(columns: RawColumns, rows: number): Required<StandardErrors> {
    const chunks = Array.from({ length: Math.ceil(rows / CHUNK_ROWS) }, (_, chunk) => {
      const count = Math.min(CHUNK_ROWS, rows - chunk * CHUNK_ROWS);
      return {
        isolated: new Uint8Array(count),
        ...this.errorModel(rowRange(columns, chunk * CHUNK_ROWS, count), count),
      };
    });
    const [outputs, errors, extrapolation, isolated] = (
      ['outputs', 'errors', 'extrapolation', 'isolated'] as const
    ).map((name) => joined(chunks.map((own) => own[name])));
    return { outputs, errors, extrapolation, isolated: Uint8Array.from(isolated) };
  }

  ends({ outputs, errors, extrapolation }: StandardErrors, level: number): Ends {
    const factors = this.uncertainty.targets.map(({ quantiles }) => quantileAt(quantiles, level));
    // The calibration saw no extrapolation, so it may not shrink that error below a normal tail's bound.
    const halves = errors.map((error, at) =>
      Math.max(factors[at % factors.length] * error, Math.sqrt(2 * exponentialQuantile(level) * extrapolation[at])),
    );
    const [a, b] = [-1, 1].map((sign) => this.decode(addScaled(outputs, sign, halves)));
    // A negative power turns the order round.
    return { low: a.map((end, at) => Math.min(end, b[at])), high: a.map((end, at) => Math.max(end, b[at])) };
  }
}

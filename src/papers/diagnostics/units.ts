import { indices, pick } from '../../core/arrays.ts';
import type { DenseEngine } from '../../engine/f64/engine.ts';
import { diagonalOf, gramOf, type Matrix } from '../../linalg/matrix.ts';
import { norm } from '../../linalg/vector.ts';
import { densePairs, outgoing } from '../../pruning/dead-units.ts';
import { LARGEST_SPECTRUM, spectrumOf } from './rank.ts';

/** Layers and units count from 1. */
export interface HiddenLayer {
  readonly layer: number;
  readonly units: number;
  /** Units that are constant, or that the next layer hardly reads. */
  readonly idle: readonly number[];
  /** Units whose values are a multiple of an earlier unit's, plus a constant. */
  readonly duplicates: readonly { readonly unit: number; readonly of: number }[];
  /** Of the units' centred values, over the root of the row count. Absent for very wide layers. */
  readonly singularValues?: readonly number[];
  readonly rank?: number;
}

/** An idle unit moves the next layer by less than this share of what the layer's strongest unit does. */
const IDLE_SHARE = 1e-4;
/** A unit that varies by less is constant but for rounding. */
const CONSTANT = 1e-12;
const DUPLICATE_CORRELATION = 1 - 1e-6;

function covarianceOf(values: Float64Array, rows: number, columns: number): Matrix {
  const means = new Float64Array(columns);
  for (let at = 0; at < values.length; at++) means[at % columns] += values[at] / rows;
  const centred = { rows, columns, data: values.map((value, at) => (value - means[at % columns]) / Math.sqrt(rows)) };
  return gramOf(centred);
}

/** What each hidden layer of a dense network does on the engine's rows. */
export function hiddenLayers(engine: DenseEngine, weights: Float64Array): HiddenLayer[] {
  return densePairs(engine.network).map(([{ units }, next], layer) => {
    const covariance = covarianceOf(engine.outputs(weights, { layer }), engine.data.rows, units);
    const spreads = diagonalOf(covariance).map(Math.sqrt);
    const effects = spreads.map((spread, unit) => spread * norm(pick(weights, outgoing(next, unit))));
    const floor = IDLE_SHARE * effects.reduce((most, effect) => Math.max(most, effect));
    const isIdle = (unit: number) => spreads[unit] < CONSTANT || effects[unit] <= floor;
    const active = [...indices(units)].filter((unit) => !isIdle(unit));
    const areAlike = (a: number, b: number) =>
      Math.abs(covariance.data[a * units + b]) >= DUPLICATE_CORRELATION * spreads[a] * spreads[b];
    const spectrum = units <= LARGEST_SPECTRUM ? spectrumOf(covariance) : undefined;
    return {
      layer: layer + 1,
      units,
      idle: [...indices(units)].filter(isIdle).map((unit) => unit + 1),
      duplicates: active.flatMap((unit) => {
        const twin = active.find((other) => other < unit && areAlike(unit, other));
        return twin === undefined ? [] : [{ unit: unit + 1, of: twin + 1 }];
      }),
      singularValues: spectrum?.eigenvalues.map(Math.sqrt),
      rank: spectrum?.rank,
    };
  });
}

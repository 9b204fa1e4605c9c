import { derivative } from '../core/derivative.ts';
import { functionOf } from '../core/formula.ts';
import { decoderOf } from '../data/decode.ts';
import { RAW } from '../data/encoding.ts';
import { Tape } from '../engine/predict/tape.ts';
import { addScaled, scaled } from '../linalg/vector.ts';
import { lower, type Predictive } from '../model/lower.ts';

/** For one row of raw values, the derivatives of each target or class probability with respect to each input. */
export type RawJacobian = (raw: ArrayLike<number>) => Float64Array[];

/** A category's derivative is 0. That of a missing number is taken at the value that stands in for it. */
export function rawJacobian(model: Predictive): RawJacobian {
  const [{ output }, { features, members, decode }] = [model.encoding, lower(model)];
  const width = decode.length;
  const tapes = members.map((stages) => new Tape(stages, features.length));
  const compiled = features.map(({ input, formula }) => ({
    input,
    value: functionOf(formula, RAW),
    slope: functionOf(derivative(formula, RAW), RAW),
  }));
  const targetSlopes =
    output.task === 'regress' ? decode.map(({ formula }) => functionOf(derivative(formula, RAW), RAW)) : [];
  const probabilities = decoderOf(model.encoding);
  return (raw) => {
    const x = compiled.map(({ input, value }) => value(raw[input]));
    const scales = compiled.map(({ input, slope }) => slope(raw[input]) / tapes.length);
    const slopes = Array.from({ length: width }, () => new Float64Array(raw.length));
    let outputs: Float64Array = new Float64Array(width);
    for (const tape of tapes) {
      outputs = addScaled(outputs, 1 / tapes.length, tape.forward(x));
      slopes.forEach((own, j) => {
        const deltas = tape.backward(j);
        for (let i = 0; i < deltas.length; i++) own[compiled[i].input] += deltas[i] * scales[i];
      });
    }
    if (output.task === 'regress') return slopes.map((own, j) => scaled(own, targetSlopes[j](outputs[j])));
    const shares = probabilities(outputs);
    const mean = slopes.reduce<Float64Array>(
      (total, own, j) => addScaled(total, shares[j], own),
      new Float64Array(raw.length),
    );
    return slopes.map((own, j) => own.map((slope, i) => output.gain * shares[j] * (slope - mean[i])));
  };
}

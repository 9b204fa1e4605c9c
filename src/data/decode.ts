import { functionOf } from '../core/formula.ts';
import { type Encoding, RAW, targetValue } from './encoding.ts';

/** Class probabilities, row by row. */
export function softmax(
  outputs: Float64Array,
  width: number,
  gain = 1,
  decoded: Float64Array = new Float64Array(outputs.length),
): Float64Array {
  for (let from = 0; from < outputs.length; from += width) {
    let top = -Infinity;
    let total = 0;
    for (let at = from; at < from + width; at++) top = Math.max(top, gain * outputs[at]);
    for (let at = from; at < from + width; at++) {
      decoded[at] = Math.exp(gain * outputs[at] - top);
      total += decoded[at];
    }
    for (let at = from; at < from + width; at++) decoded[at] /= total;
  }
  return decoded;
}

/** Turns network outputs, row by row, into targets in raw units or into class probabilities, in place if asked. */
export type Decoder = (outputs: Float64Array, decoded?: Float64Array) => Float64Array;

export function decoderOf({ output }: Pick<Encoding, 'output'>): Decoder {
  if (output.task === 'classify')
    return (outputs, decoded) => softmax(outputs, output.classes.length, output.gain, decoded);
  const values = output.targets.map((target) => functionOf(targetValue(target), RAW));
  return (outputs, decoded = new Float64Array(outputs.length)) => {
    for (let j = 0; j < values.length; j++)
      for (let at = j; at < outputs.length; at += values.length) decoded[at] = values[j](outputs[at]);
    return decoded;
  };
}

export const decodeOutputs = (encoding: Encoding, outputs: Float64Array): Float64Array => decoderOf(encoding)(outputs);

/** Weights as text: exact, and no larger than their precision and their zeros require. */
import * as v from 'valibot';

const base64 = v.string();
export const packedWeightsSchema = v.strictObject({
  /** Little-endian. */
  type: v.picklist(['float32', 'float64']),
  /** One bit for each weight, lowest first, set where it is not zero. `values` then holds only those. */
  mask: v.optional(base64),
  values: base64,
});
export type PackedWeights = v.InferOutput<typeof packedWeightsSchema>;

function toBase64({ buffer }: ArrayBufferView): string {
  const bytes = new Uint8Array(buffer);
  let text = '';
  for (let at = 0; at < bytes.length; at += 8192)
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 8192));
  return btoa(text);
}

function fromBase64(text: string): Uint8Array {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export function packWeights(weights: Float64Array): PackedWeights {
  const [all, mask] = [new Float64Array(weights.length), new Uint8Array(Math.ceil(weights.length / 8))];
  let [count, single] = [0, true];
  for (let i = 0; i < weights.length; i++) {
    if (weights[i] === 0) continue;
    mask[i >> 3] |= 1 << (i & 7);
    all[count++] = weights[i];
    single &&= Math.fround(weights[i]) === weights[i];
  }
  const live = all.slice(0, count);
  return {
    type: single ? 'float32' : 'float64',
    ...(live.length < weights.length && { mask: toBase64(mask) }),
    values: toBase64(single ? new Float32Array(live) : live),
  };
}

/** Throws unless the text holds exactly `count` finite weights. */
export function unpackWeights({ type, mask, values }: PackedWeights, count: number): Float64Array {
  const [Floats, bytes] = [type === 'float32' ? Float32Array : Float64Array, fromBase64(values)];
  const bits = mask === undefined ? undefined : fromBase64(mask);
  const mismatch = () => new Error(`its weights do not match a network that has ${count}`);
  if (bytes.length % Floats.BYTES_PER_ELEMENT !== 0) throw mismatch();
  const live = new Floats(bytes.buffer as ArrayBuffer);
  if (bits ? bits.length !== Math.ceil(count / 8) : live.length !== count) throw mismatch();
  if (!live.every(Number.isFinite)) throw new Error('a weight is not a finite number');
  const weights = new Float64Array(count);
  let used = 0;
  for (let i = 0; i < count; i++) if (!bits || bits[i >> 3] & (1 << (i & 7))) weights[i] = live[used++];
  if (used !== live.length) throw mismatch();
  return weights;
}

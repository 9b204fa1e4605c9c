/** Plain data, typed arrays included, as bytes. Reading them back runs no code. */
import { createHash } from 'node:crypto';
import { DefaultDeserializer, serialize } from 'node:v8';

export const toBytes = serialize;

export function fromBytes(bytes: Uint8Array): unknown {
  const reader = new DefaultDeserializer(bytes) as DefaultDeserializer & { _readHostObject(): Uint8Array };
  const readArray = reader._readHostObject.bind(reader);
  // Node gives views into `bytes`, but callers change their arrays and expect each to own its buffer.
  reader._readHostObject = () => readArray().slice();
  reader.readHeader();
  return reader.readValue();
}

export const digestOfBytes = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

/**
 * Equal data has an equal digest. That is not so of `toBytes`, which shows how the runtime holds each number.
 * `known` remembers the arrays' digests, for as long as the caller knows that they do not change.
 */
export function digestOf(data: unknown, known = new WeakMap<ArrayBufferView, string>()): string {
  const text = JSON.stringify([data], (_, value) => {
    if (value instanceof Map || value instanceof Set) return [value.constructor.name, ...value];
    if (typeof value === 'number' && !Number.isFinite(value)) return ['Number', String(value)];
    if (!ArrayBuffer.isView(value)) return value;
    if (!known.has(value))
      known.set(value, digestOfBytes(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)));
    return [value.constructor.name, known.get(value)];
  });
  return digestOfBytes(Buffer.from(text));
}

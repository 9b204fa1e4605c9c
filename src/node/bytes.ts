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

/** Equal data has an equal digest. That is not so of `toBytes`, which shows how the runtime holds each number. */
export function digestOf(data: unknown): string {
  const text = JSON.stringify([data], (_, value) =>
    ArrayBuffer.isView(value)
      ? [value.constructor.name, digestOfBytes(new Uint8Array(value.buffer, value.byteOffset, value.byteLength))]
      : value,
  );
  return digestOfBytes(Buffer.from(text));
}

/** A short digest that takes only the length of each typed array, so it is cheap however much data there is. */
export function outlineDigestOf(data: unknown): string {
  const text = JSON.stringify([data], (_, value) => (ArrayBuffer.isView(value) ? value.byteLength : value));
  return digestOfBytes(Buffer.from(text)).slice(0, 16);
}

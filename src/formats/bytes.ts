/** A source of bytes, whose start can be looked at before it is read. */
import { InputError } from '../core/errors.ts';
import { LIMITS, tooLarge } from '../data/limits.ts';

export type Bytes = string | Uint8Array | ArrayBuffer | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;
type Chunks = AsyncGenerator<Uint8Array, void>;

const CHUNK = 2 ** 18;
/** A source's `head` holds at least this many bytes, if it has them. */
export const HEAD = 4096;

async function* chunksOf(bytes: Bytes): Chunks {
  if (typeof bytes === 'string') yield* chunksOf(new TextEncoder().encode(bytes));
  else if (bytes instanceof ArrayBuffer) yield* chunksOf(new Uint8Array(bytes));
  else if (bytes instanceof Blob) yield* chunksOf(bytes.stream());
  else if (bytes instanceof Uint8Array)
    for (let at = 0; at < bytes.length; at += CHUNK) yield bytes.subarray(at, at + CHUNK);
  else if (!('getReader' in Object(bytes) || Symbol.asyncIterator in Object(bytes)))
    throw new InputError('The data must be text, bytes, a Blob or a stream.');
  else if ('getReader' in bytes) {
    // Safari cannot iterate over a stream.
    const reader = bytes.getReader();
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    } finally {
      await reader.cancel().catch(() => {});
    }
  }
  // A Node stream that was given an encoding yields text.
  else for await (const chunk of bytes) yield* chunksOf(chunk);
}

async function* gunzipped(chunks: Chunks, source: string): Chunks {
  const packed = new ReadableStream<BufferSource>({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value as Uint8Array<ArrayBuffer>);
    },
  });
  try {
    yield* chunksOf(packed.pipeThrough(new DecompressionStream('gzip')));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${source} is a damaged or incomplete gzip file. Fetch or pack it again.`);
  }
}

function joined(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export class ByteSource {
  private constructor(
    readonly name: string,
    /** The first bytes, which tell the format. */
    readonly head: Uint8Array,
    private readonly rest: Chunks,
    private readonly packed?: ByteSource,
  ) {}

  /** Gzip is undone. */
  static async open(bytes: Bytes, name: string): Promise<ByteSource> {
    const source = await ByteSource.peek(chunksOf(bytes), name);
    return source.startsWith('\x1f\x8b') ? ByteSource.peek(gunzipped(source.chunks(), name), name, source) : source;
  }

  private static async peek(chunks: Chunks, name: string, packed?: ByteSource): Promise<ByteSource> {
    const parts: Uint8Array[] = [];
    for (let size = 0; size < HEAD; ) {
      const next = await chunks.next();
      if (next.done) break;
      parts.push(next.value);
      size += next.value.length;
    }
    return new ByteSource(name, joined(parts), chunks, packed);
  }

  startsWith(magic: string): boolean {
    return [...magic].every((letter, at) => this.head[at] === letter.charCodeAt(0));
  }

  async *chunks(limit = LIMITS.bytes): Chunks {
    let size = this.head.length;
    yield this.head;
    for await (const chunk of this.rest) {
      size += chunk.length;
      if (size > limit) throw tooLarge(this.name, limit, 'byte', 'Use a sample of it, as CSV.');
      yield chunk;
    }
  }

  /** Lets go of the file or stream, read to the end or not. */
  async close(): Promise<void> {
    await this.rest.return();
    await this.packed?.close();
  }

  async whole(): Promise<Uint8Array<ArrayBuffer>> {
    const parts: Uint8Array[] = [];
    for await (const chunk of this.chunks(LIMITS.wholeBytes)) parts.push(chunk);
    return joined(parts);
  }

  async *text(encoding = 'utf-8'): AsyncGenerator<string, void> {
    const refusal = (problem: string) =>
      new InputError(`${problem} Name the file's encoding with --encoding, such as windows-1252 or utf-16le.`);
    const attempt = <Result>(action: () => Result, problem: string): Result => {
      try {
        return action();
      } catch {
        throw refusal(problem);
      }
    };
    const decoder = attempt(() => new TextDecoder(encoding, { fatal: true }), `There is no encoding ${encoding}.`);
    const invalid = `${this.name} is not ${encoding} text.`;
    for await (const chunk of this.chunks()) {
      const text = attempt(() => decoder.decode(chunk, { stream: true }), invalid);
      if (text.includes('\0'))
        throw refusal(`${this.name} holds a NUL character, so it is damaged or is not ${encoding} text.`);
      yield text;
    }
    yield attempt(() => decoder.decode(), invalid);
  }
}

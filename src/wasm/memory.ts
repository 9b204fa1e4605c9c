/** Plans WebAssembly memory, and takes it. */

import { roundUp } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';

const PAGE_BYTES = 65536;
const CACHE_LINE_BYTES = 64;
const MOST_CLEARED_BYTES = 3e7;
/** Room for some hundreds of small models, and little to lose while a single one keeps it alive. */
const SLAB_BYTES = 2 ** 22;
/** Addresses are compared as signed 32-bit integers. */
const MEMORY_LIMIT_BYTES = 2 ** 31 - PAGE_BYTES;
export const MOST_PAGES = MEMORY_LIMIT_BYTES / PAGE_BYTES;

const pagesFor = (bytes: number) => Math.min(MOST_PAGES, Math.ceil(bytes / PAGE_BYTES));

/** A memory reserves addresses for all that it may grow to. */
let growthBytes = MEMORY_LIMIT_BYTES;

/** For a process whose address space is limited, where each thread must leave most of it to the others. */
export function assumeAddressLimit(bytes: number): void {
  growthBytes = bytes / 16;
}

function reserving<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new InputError(
      'The system refused working memory: it is used up, or the address space is limited (ulimit -v). ' +
        'Raise the limit or use fewer threads. A Node program under such a limit must be started with ' +
        '--disable-wasm-trap-handler, or each WebAssembly memory reserves 10 GB of addresses.',
    );
  }
}

const newMemory = (mostBytes: number, shared = false) =>
  reserving(() => new WebAssembly.Memory({ initial: 0, maximum: pagesFor(mostBytes), shared }));

export const sharedMemory = () => newMemory(growthBytes, true);

/** A memory that packed plans fill from the front. It never grows, so views of it last, and it is freed with its last user. */
let slab: { memory?: WebAssembly.Memory; used: number } = { used: 0 };

/** Lays out a memory before any of it is taken. */
export class MemoryPlan {
  /** Where the plan ends. */
  bytes: number;
  private readonly place?: { readonly slab: typeof slab; readonly start: number };

  /**
   * A packed plan shares a memory with others, since each memory reserves about 10 GB of addresses. It suits what may
   * be alive in great numbers, such as models. Its addresses do not start at 0, and it is allocated once.
   */
  constructor({ packed = false } = {}) {
    this.bytes = packed ? slab.used : 0;
    this.place = packed ? { slab, start: slab.used } : undefined;
  }

  /** Returns the address of room for `count` numbers. */
  reserve(count: number, bytesEach = 8): number {
    const address = this.bytes;
    this.bytes = roundUp(address + count * bytesEach, CACHE_LINE_BYTES);
    return address;
  }

  /** Makes `memory`, or a new one, large enough for the plan. */
  allocate(memory?: WebAssembly.Memory): WebAssembly.Memory {
    if (this.bytes > MEMORY_LIMIT_BYTES)
      throw new InputError(
        `This needs ${(this.bytes / 2 ** 30).toFixed(1)} GiB of working memory, and the limit is 2 GiB. ` +
          'Use a smaller network, fewer rows, or mini-batches (--batch).',
      );
    if (!memory && this.place) return this.pack(this.place);
    return grownTo(this.bytes, memory ?? newMemory(Math.max(this.bytes, growthBytes)));
  }

  private pack({ slab: own, start }: NonNullable<typeof this.place>): WebAssembly.Memory {
    if (own.used === start && this.bytes <= SLAB_BYTES) {
      own.memory ??= grownTo(SLAB_BYTES, newMemory(SLAB_BYTES));
      own.used = this.bytes;
      return own.memory;
    }
    // The pages before the plan's start are never touched, and so cost nothing.
    slab = { used: 0 };
    return grownTo(this.bytes, newMemory(this.bytes));
  }

  /**
   * Reuses a memory that this method gave, where clearing it is cheap, since each new one brings a full garbage
   * collection nearer.
   */
  takeOver(memory?: WebAssembly.Memory): WebAssembly.Memory {
    if (!memory || this.bytes > MOST_CLEARED_BYTES)
      return this.allocate(newMemory(Math.max(this.bytes, MOST_CLEARED_BYTES)));
    new Uint8Array(memory.buffer).fill(0, 0, this.bytes);
    return this.allocate(memory);
  }
}

function grownTo(bytes: number, memory: WebAssembly.Memory): WebAssembly.Memory {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) reserving(() => memory.grow(pagesFor(missing)));
  return memory;
}

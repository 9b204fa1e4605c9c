/** Compiles kernels, and gives them memory. */
import * as wasm from 'wasmati';
import { roundUp } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import type { Kernel } from './code.ts';

const PAGE_BYTES = 65536;
const CACHE_LINE_BYTES = 64;
const MOST_CLEARED_BYTES = 3e7;
/** Addresses are compared as signed 32-bit integers. */
export const MEMORY_LIMIT_BYTES = 2 ** 31 - PAGE_BYTES;
const MOST_PAGES = MEMORY_LIMIT_BYTES / PAGE_BYTES;

export const sharedMemory = () => new WebAssembly.Memory({ initial: 0, maximum: MOST_PAGES, shared: true });

export type Callable<Name extends string> = Record<Name, (...args: number[]) => void>;
/** Compiled kernels, ready to be bound to a memory. */
export type Program<Name extends string> = (memory: WebAssembly.Memory) => Callable<Name>;

/** `shared` says whether the memory will be one that threads share. */
export function compile<Name extends string>(kernels: Record<Name, Kernel>, shared = false): Program<Name> {
  const memory = wasm.importMemory(shared ? { min: 0, max: MOST_PAGES, shared } : { min: 0 });
  const built = wasm.Module({ exports: kernels, memory });
  const [{ module: space, name }] = built.module.imports;
  const module = new WebAssembly.Module(built.toBytes() as BufferSource);
  const bound = new WeakMap<WebAssembly.Memory, Callable<Name>>();
  return (memory) => {
    if (!bound.has(memory))
      bound.set(memory, new WebAssembly.Instance(module, { [space]: { [name]: memory } }).exports as Callable<Name>);
    return bound.get(memory) as Callable<Name>;
  };
}

/** Generates and compiles on first use, once for each key. */
export function programs<Key, Name extends string>(
  generate: (key: Key) => Record<Name, Kernel>,
): (key: Key) => Program<Name> {
  const compiled = new Map<Key, Program<Name>>();
  return (key) => {
    const program = compiled.get(key) ?? compile(generate(key));
    compiled.set(key, program);
    return program;
  };
}

/** Lays out a memory before any of it is taken. */
export class MemoryPlan {
  bytes = 0;

  /** Returns the address of room for `count` numbers. */
  reserve(count: number, bytesEach = 8): number {
    const address = this.bytes;
    this.bytes = roundUp(address + count * bytesEach, CACHE_LINE_BYTES);
    return address;
  }

  /** Makes `memory`, or a new one, large enough for the plan. */
  allocate(memory = new WebAssembly.Memory({ initial: 0 })): WebAssembly.Memory {
    if (this.bytes > MEMORY_LIMIT_BYTES)
      throw new InputError(
        `This needs ${(this.bytes / 2 ** 30).toFixed(1)} GiB of working memory, and the limit is 2 GiB. ` +
          'Use a smaller network, fewer rows, or mini-batches (--batch).',
      );
    const missing = this.bytes - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
    return memory;
  }

  /** Reuses a memory where clearing it is cheap, since each new one brings a full garbage collection nearer. */
  takeOver(memory?: WebAssembly.Memory): WebAssembly.Memory {
    if (!memory || this.bytes > MOST_CLEARED_BYTES) return this.allocate();
    new Uint8Array(memory.buffer).fill(0, 0, this.bytes);
    return this.allocate(memory);
  }
}

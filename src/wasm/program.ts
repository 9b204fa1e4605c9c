/** Compiles kernels, and binds them to a memory. */

import * as wasm from 'wasmati';
import type { Kernel } from './code.ts';
import { MOST_PAGES } from './memory.ts';

export type Callable<Name extends string> = Record<Name, (...args: number[]) => void>;
/** Compiled kernels, ready to be bound to a memory. */
export type Program<Name extends string> = (memory: WebAssembly.Memory) => Callable<Name>;

/** `shared` says whether the memory will be one that threads share. */
export function compile<Name extends string>(kernels: Record<Name, Kernel>, shared = false): Program<Name> {
  // Given no memory, wasmati would make one for each module, and each would reserve gigabytes of addresses.
  const memory = wasm.importMemory(shared ? { min: 0, max: MOST_PAGES, shared } : { min: 0 }, {} as WebAssembly.Memory);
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

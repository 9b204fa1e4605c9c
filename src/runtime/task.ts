import { InputError } from '../core/errors.ts';
import { Monitor } from '../core/monitor.ts';
import { assumeFeatures, type Features } from '../wasm/features.ts';
import type { Port } from './platform.ts';

/** Work that any thread can do. Its input and output are plain data, and the output depends on the input alone. */
export interface Task<Input, Output> {
  readonly name: string;
  run(input: Input, monitor: Monitor): Promise<Output>;
}
export type AnyTask = Task<never, unknown>;

export type Request =
  | { readonly kind: 'run'; readonly task: string; readonly input: unknown; readonly features: Features }
  | { readonly kind: 'stop' };
export type Reply =
  | { readonly kind: 'ready' }
  | { readonly kind: 'done'; readonly output: unknown }
  | { readonly kind: 'failed'; readonly error: Error; readonly isInputError: boolean };

/** A worker's whole life. */
export function serveTasks(port: Port<Reply, Request>, tasks: readonly AnyTask[]): void {
  const stopper = new AbortController();
  const monitor = new Monitor({ signal: stopper.signal });
  port.onMessage(async (request) => {
    if (request.kind === 'stop') return stopper.abort();
    try {
      assumeFeatures(request.features);
      const task = tasks.find(({ name }) => name === request.task);
      if (!task) throw new Error(`Workers do not know the task ${request.task}`);
      port.send({ kind: 'done', output: await task.run(request.input as never, monitor) });
    } catch (error) {
      port.send({ kind: 'failed', error: error as Error, isInputError: error instanceof InputError });
    }
  });
  port.send({ kind: 'ready' });
}

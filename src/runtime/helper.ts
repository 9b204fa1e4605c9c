import { InputError } from '../core/errors.ts';
import { features } from '../wasm/features.ts';
import type { Platform } from './platform.ts';
import type { Reply, Request, Task } from './task.ts';

/** A worker, as its parent sees it. It does one task at a time. */
export class Helper {
  readonly ready: Promise<unknown>;
  isReady = false;
  private readonly thread;
  private waiting?: { resolve(output: unknown): void; reject(error: Error): void };
  private failure?: Error;

  constructor(platform: Platform) {
    this.thread = platform.spawn<Request, Reply>();
    this.ready = this.nextReply().then(
      () => (this.isReady = true),
      () => undefined,
    );
    this.thread.onMessage((reply) => {
      if (reply.kind !== 'failed') this.waiting?.resolve(reply.kind === 'done' ? reply.output : undefined);
      else this.waiting?.reject(reply.isInputError ? new InputError(reply.error.message) : reply.error);
    });
    this.thread.onFailure((error) => {
      this.failure ??= new InputError(
        `A worker thread died: ${error.message}. If memory ran out, use fewer --threads.`,
      );
      this.waiting?.reject(this.failure);
    });
  }

  private nextReply(): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.waiting = { resolve, reject };
      if (this.failure) reject(this.failure);
    });
  }

  async run<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output> {
    this.thread.send({ kind: 'run', task: task.name, input, features: features() });
    return (await this.nextReply()) as Output;
  }

  get alive(): boolean {
    return !this.failure;
  }

  stop = () => this.thread.send({ kind: 'stop' });
  end = () => this.thread.end();
}

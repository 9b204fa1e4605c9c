import type { Monitor } from '../core/monitor.ts';
import { Helper } from './helper.ts';
import { Journal, type JournalStore, type LoopState } from './journal.ts';
import type { Platform } from './platform.ts';
import type { Task } from './task.ts';

const STOP_POLL_MS = 50;

/** Runs tasks on this thread and on workers. Results keep the order of their inputs, whoever computed them. */
export class Pool {
  private readonly helpers: Helper[] = [];
  /** Set where the work is done sooner than a worker warms up. `map` then takes none, unless they were asked for. */
  isBrief = false;
  private readonly journal: Journal;
  private watch?: ReturnType<typeof setInterval>;

  /** Without a platform there is one thread. With a store, finished work is kept there and not done again. */
  constructor(
    private readonly monitor: Monitor,
    readonly platform?: Platform,
    private readonly askedThreads?: number,
    store?: JournalStore,
  ) {
    this.journal = new Journal(monitor, store);
  }

  get threads(): number {
    return this.askedThreads ?? this.platform?.cores ?? 1;
  }

  /** Lets a sequential loop resume. Call it once, just before the loop. Loops may nest, and may call `map`. */
  loop<State>(name: string): LoopState<State> {
    return this.journal.loop(name);
  }

  private spawn(count: number): Helper[] {
    const wanted = Math.max(0, Math.min(count, this.threads - 1));
    while (this.platform && this.helpers.length < wanted) {
      this.helpers.push(new Helper(this.platform));
      this.watch ??= setInterval(() => {
        if (this.monitor.interruption) for (const helper of this.helpers) helper.stop();
      }, STOP_POLL_MS);
    }
    return this.helpers.slice(0, wanted);
  }

  /** Starts the workers, so that they are ready when the work is. */
  warmUp(): void {
    this.spawn(this.threads);
  }

  /** Each free thread takes the next input. A worker that is still starting is not waited for. */
  async map<Input, Output>(
    task: Task<Input, Output>,
    inputs: readonly Input[],
    onDone?: (output: Output, index: number) => void,
  ): Promise<Output[]> {
    const outputs: Output[] = [];
    const { recall, record } = this.journal.batch<Output>(`${task.name}/${inputs.length}`, inputs);
    const pending: number[] = [];
    for (const index of inputs.keys()) {
      const known = recall(index);
      if (known) {
        outputs[index] = known.output;
        onDone?.(known.output, index);
      } else pending.push(index);
    }
    let next = 0;
    const drain = async (run: (input: Input) => Promise<Output>) => {
      while (next < pending.length) {
        const index = pending[next++];
        outputs[index] = await run(inputs[index]);
        record(index, outputs[index]);
        onDone?.(outputs[index], index);
      }
    };
    const helpers = this.spawn(this.isBrief && this.askedThreads === undefined ? 0 : pending.length - 1);
    // A worker that is ready takes the first input. This thread cannot hand out more while it is in a long one.
    const ready = helpers.filter(({ isReady }) => isReady);
    const begun = ready.map((helper) => drain((input) => helper.run(task, input)));
    const here = Promise.resolve().then(() => drain((input) => task.run(input, this.monitor)));
    const late = helpers
      .filter((helper) => !ready.includes(helper))
      .map(async (helper) => {
        await Promise.race([helper.ready, here]);
        await drain((input) => helper.run(task, input));
      });
    try {
      await Promise.all([here, ...begun, ...late]);
    } finally {
      next = pending.length;
    }
    return outputs;
  }

  /** Runs all inputs at once, input i always on thread i, for tasks that wait on each other in shared memory. */
  async together<Input, Output>(task: Task<Input, Output>, inputs: readonly Input[]): Promise<Output[]> {
    const helpers = this.spawn(inputs.length - 1);
    if (helpers.length < inputs.length - 1) throw new Error(`${task.name} needs ${inputs.length} threads`);
    await Promise.all(helpers.map(({ ready }) => ready));
    const elsewhere = helpers.map((helper, index) => helper.run(task, inputs[index + 1]));
    return Promise.all([task.run(inputs[0], this.monitor), ...elsewhere]);
  }

  close(): void {
    clearInterval(this.watch);
    for (const helper of this.helpers.splice(0)) helper.end();
  }
}

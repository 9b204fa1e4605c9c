import type { Monitor } from '../core/monitor.ts';

/** A run's steps are numbered in the order in which they begin. `part` names one result of a step. */
export interface EntryKey {
  readonly step: number;
  readonly part: string;
  /** What the result was made from. An entry is found only for an equal input. */
  readonly input?: unknown;
}

/** Where a journal's entries outlast the process. Values are plain data, and are copied when put. */
export interface JournalStore {
  get(key: EntryKey): unknown;
  put(key: EntryKey, value: unknown): void;
  /** Drops the entries of the steps strictly between these two. */
  forget(after: number, before: number): void;
  /** Whether a value that is put now goes to disk at once. */
  readonly due: boolean;
}

/** All that a run's result depends on, as plain data. Work may be reused only where every part is the same. */
export type RunIdentity = Readonly<Record<'data' | 'options' | 'start' | 'kernels', unknown>>;

export interface Checkpoint {
  open(run: RunIdentity): JournalStore;
}

/** A sequential loop's hold on the checkpoint. */
export interface LoopState<State> {
  /** What the loop last saved, if this run resumes another. Go on from there. */
  readonly restored?: State;
  /** Whether a state that is offered now would be written. */
  readonly due: boolean;
  /** Offers all that the loop needs to go on from here. `snapshot` is called only when a write is due. */
  save(snapshot: () => State): void;
}

/** Remembers finished work. A run takes the same steps whenever it is repeated, so a repeat can skip them. */
export class Journal {
  private steps = 0;

  /** Without a store, nothing is remembered. */
  constructor(
    private readonly monitor: Monitor,
    private readonly store?: JournalStore,
  ) {}

  /** Work that an interruption may have cut short differs from an unbroken run's. */
  private get recording(): JournalStore | undefined {
    return this.monitor.interruption ? undefined : this.store;
  }

  /** Begins a step with one output for each of several inputs. */
  batch<Output>(name: string, inputs: readonly unknown[]) {
    const step = this.steps++;
    const keyOf = (index: number) => ({ step, part: `${name}/${index}`, input: inputs[index] });
    return {
      recall: (index: number) => this.store?.get(keyOf(index)) as { output: Output } | undefined,
      record: (index: number, output: Output) => this.recording?.put(keyOf(index), { output }),
    };
  }

  /** Begins a step of which only the latest state matters. It stands for the steps that were begun inside it. */
  loop<State>(name: string): LoopState<State> {
    const key = { step: this.steps++, part: name };
    const saved = this.store?.get(key) as { state: State; steps: number } | undefined;
    if (saved) this.steps = saved.steps;
    const isDue = () => this.recording?.due === true;
    return {
      restored: saved?.state,
      get due() {
        return isDue();
      },
      save: (snapshot) => {
        const store = this.recording;
        if (!store?.due) return;
        store.forget(key.step, this.steps);
        store.put(key, { state: snapshot(), steps: this.steps });
      },
    };
  }
}

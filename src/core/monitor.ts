import type { Stop } from './stop.ts';

/** The state of a run, as `onProgress` receives it. */
export interface Progress<Snapshot = unknown> {
  /** What is being done, in a few words. */
  readonly stage: string;
  /** The share of the budget that is spent, from 0 to 1. A run may finish sooner. */
  readonly fraction: number;
  /** The mean training loss of the best weights so far, on scaled targets. */
  readonly loss?: number;
  /** The best `{ encoding, members }` so far, for the playground to draw. Its form may change. */
  readonly snapshot?: Snapshot;
}

export interface MonitorOptions {
  readonly signal?: AbortSignal;
  /** In seconds. */
  readonly maxTime?: number;
  readonly onProgress?: (progress: Progress) => void;
}

const SLICE_MS = 5;

/** A run's link to the world outside it: progress goes out, and cancellation and the clock come in. */
export class Monitor {
  private readonly started = performance.now();
  private lastPause = this.started;

  constructor(private readonly options: MonitorOptions = {}) {}

  report(progress: Progress): void {
    this.options.onProgress?.(progress);
  }

  /** Set once the run must end with the best that it has. */
  get interruption(): Stop | undefined {
    const { signal, maxTime } = this.options;
    if (signal?.aborted) return { code: 'cancelled', message: 'cancelled; this is the best model so far.' };
    if (maxTime !== undefined && performance.now() - this.started >= maxTime * 1000)
      return { code: 'max-time', message: `the time limit of ${maxTime} s ran out; this is the best model so far.` };
    return undefined;
  }

  /** Now and then lets the event loop run, since signals and messages arrive only through it. */
  async yieldIfDue(): Promise<void> {
    if (performance.now() - this.lastPause >= SLICE_MS) await this.yield();
  }

  async yield(): Promise<void> {
    // A message is the one macrotask that browsers and Node both have and neither delays.
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
    port1.close();
    this.lastPause = performance.now();
  }
}

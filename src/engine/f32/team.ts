/** Threads that all walk through the same phases, and share out the items of each. */
export interface Team {
  /** Returns when every item is done, by whichever thread. */
  each(items: number, work: (item: number) => void): void;
  /** A phase that only the first thread can do, since it has the data. */
  lead(work: () => void): void;
}

export const alone: Team = {
  each(items, work) {
    for (let item = 0; item < items; item++) work(item);
  },
  lead: (work) => work(),
};

/** In one phase. */
export const MOST_ITEMS = 16;
// Each counter has a cache line to itself.
const LINE = 16;
const [DONE, SLEEPERS, CLAIMS] = [0, LINE, 2 * LINE];
/** Spinning is quickest, but wastes the core that the awaited thread may need. */
const SPINS = 20_000;
/** No item takes this long, so the thread that holds it must have died. */
const PATIENCE_MS = 120_000;
/** Counts as everything done, which lets every thread run to the end without working. */
const ABANDONED = 2 ** 30;

export const newBoard = (): Int32Array => new Int32Array(new SharedArrayBuffer(4 * (CLAIMS + MOST_ITEMS * LINE)));

export function abandon(board: Int32Array): void {
  Atomics.or(board, DONE, ABANDONED);
  Atomics.notify(board, DONE);
}

/**
 * A thread takes its own items first, whose data it has in its cache, and then any that are left. So nobody waits for
 * a thread that is late or has lost its core, unless that thread is in the middle of an item.
 */
export function joinTeam(board: Int32Array, thread: number, threads: number): Team {
  let [phase, due] = [0, 0];

  function finish(): void {
    if (Atomics.add(board, DONE, 1) + 1 === due && Atomics.load(board, SLEEPERS) > 0) Atomics.notify(board, DONE);
  }
  function wait(): void {
    for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(board, DONE) >= due) return;
    Atomics.add(board, SLEEPERS, 1);
    for (let done = Atomics.load(board, DONE); done < due; done = Atomics.load(board, DONE))
      if (Atomics.wait(board, DONE, done, PATIENCE_MS) === 'timed-out' && Atomics.load(board, DONE) === done)
        throw new Error('A training thread stopped answering');
    Atomics.sub(board, SLEEPERS, 1);
  }
  function claim(item: number): boolean {
    const last = Atomics.load(board, CLAIMS + item * LINE);
    return last < phase && Atomics.compareExchange(board, CLAIMS + item * LINE, last, phase) === last;
  }

  return {
    each(items, work) {
      [phase, due] = [phase + 1, due + items];
      const own = Math.floor((thread * items) / threads);
      for (let turn = 0; turn < items && Atomics.load(board, DONE) < due; turn++) {
        const item = (own + turn) % items;
        if (!claim(item)) continue;
        work(item);
        finish();
      }
      wait();
    },
    lead(work) {
      due++;
      if (thread > 0) return wait();
      if (Atomics.load(board, DONE) >= ABANDONED) return;
      work();
      finish();
    },
  };
}

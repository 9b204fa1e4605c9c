import { Monitor } from '../../core/monitor.ts';
import { Pool } from '../../runtime/pool.ts';
import type { Job, Outcome } from '../../sweep/job.ts';
import { nodePlatform } from '../platform.ts';
import { sweepTask } from './task.ts';

/** Tables' bytes, by their SHA-256. */
export type Tables = ReadonlyMap<string, Uint8Array>;

/** Where a sweep's fits run. */
export interface Executor {
  /** Calls `onDone` once for each job, given by its id, until all are done or the sweep is interrupted. */
  run(jobs: ReadonlyMap<string, Job>, onDone: (id: string, outcome: Outcome) => void): Promise<void>;
  close(): void;
}

/** This machine's threads, with a whole fit on each. Fewer fits, such as the last one to all rows, share them out. */
export function localExecutor(tables: Tables, signal: AbortSignal, threads?: number): Executor {
  const closed = new AbortController();
  const pool = new Pool(new Monitor({ signal: AbortSignal.any([signal, closed.signal]) }), nodePlatform, threads);
  return {
    async run(jobs, onDone) {
      const ids = [...jobs.keys()];
      const threads = Math.max(1, Math.floor(pool.threads / jobs.size));
      const inputs = [...jobs.values()].map((job) => ({ job, bytes: tables.get(job.table) as Uint8Array, threads }));
      await pool.map(sweepTask, inputs, (outcome, index) => {
        if (!signal.aborted && !closed.signal.aborted) onDone(ids[index], outcome);
      });
    },
    close() {
      closed.abort();
      pool.close();
    },
  };
}

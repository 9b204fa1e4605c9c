import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job as QueuedJob } from 'bullmq';
import * as v from 'valibot';
import { Helper } from '../../runtime/helper.ts';
import { failure, type Job, jobSchema, type Outcome } from '../../sweep/job.ts';
import { digestOfBytes } from '../bytes.ts';
import { nodePlatform } from '../platform.ts';
import { QUEUE, type Server, tableKey } from './server.ts';
import { preloadTask, sweepTask } from './task.ts';

const CACHED_TABLES = 16;
/** A job that has outlived this many workers is probably what kills them. */
const MAX_STALLS = 3;
/** How long a worker that is leaving tries to hand its jobs back. After that their locks lapse. */
const LEAVE_MS = 800;

export interface WorkerSettings {
  readonly threads?: number;
  /** In seconds. */
  readonly lockTime?: number;
  readonly signal: AbortSignal;
  readonly onDone: (job: Job, outcome: Outcome) => void;
  readonly onNote: (note: string) => void;
}

/** Fetches each table once, and checks it against its hash. */
function tableCache({ connection }: Server): (hash: string) => Promise<Uint8Array> {
  const cached = new Map<string, Promise<Uint8Array>>();
  async function fetchTable(hash: string) {
    const bytes = await connection.getBuffer(tableKey(hash)).catch(() => null);
    if (bytes && digestOfBytes(bytes) === hash) return bytes;
    cached.delete(hash);
    throw new Error('its table is missing from the server, or damaged. Run the sweep again.');
  }
  return (hash) => {
    const bytes = cached.get(hash) ?? fetchTable(hash);
    cached.set(hash, bytes);
    if (cached.size > CACHED_TABLES) cached.delete([...cached.keys()][0]);
    return bytes;
  };
}

/**
 * Does the queue's jobs until `signal` aborts. BullMQ renews a job's lock from a timer on this thread,
 * so every fit runs on another, however long it goes without a pause.
 */
export async function serveQueue(server: Server, settings: WorkerSettings): Promise<void> {
  const { threads = nodePlatform.cores, lockTime = 30, signal, onDone, onNote } = settings;
  const { bullmq, connection, explain } = server;
  const tableOf = tableCache(server);
  const idle = Array.from({ length: threads }, () => new Helper(nodePlatform));
  const helpers = new Set(idle);
  // A thread that cannot start fails its first job, which gives the reason.
  const preloaded = Promise.allSettled(
    idle.map((helper) => helper.ready.then(() => helper.run(preloadTask, undefined))),
  );

  async function fitOnThread(job: Job): Promise<Outcome> {
    const [bytes] = await Promise.all([tableOf(job.table), preloaded]);
    signal.throwIfAborted();
    const helper = idle.pop() ?? new Helper(nodePlatform);
    helpers.add(helper);
    try {
      await helper.ready;
      // Fits to all rows come last and are few, so they may use the threads that are idle.
      return await helper.run(sweepTask, { job, bytes, threads: job.fold ? 1 : 1 + idle.length });
    } finally {
      if (helper.alive) idle.push(helper);
      else helpers.delete(helper);
    }
  }

  async function serve(queued: QueuedJob<unknown>, token?: string): Promise<Outcome> {
    if (!v.is(jobSchema, queued.data)) return failure('The job is not of a form that tightfit knows.');
    try {
      const outcome = await fitOnThread(queued.data);
      onDone(queued.data, outcome);
      return outcome;
    } catch (error) {
      if (!signal.aborted) throw new Error(explain(error));
      await queued.moveToWait(token);
      throw new bullmq.WaitingError();
    }
  }

  const worker = new bullmq.Worker(QUEUE, serve, {
    connection,
    concurrency: threads,
    lockDuration: Math.ceil(1000 * lockTime),
    stalledInterval: Math.ceil(500 * lockTime),
    maxStalledCount: MAX_STALLS,
  });
  worker.on('error', (error) => connection.status === 'ready' && !signal.aborted && onNote(`${explain(error)}.`));
  worker.on('stalled', () => onNote('A fit whose worker fell silent is back in the queue.'));

  if (!signal.aborted) await once(signal, 'abort');
  const closed = worker.close();
  for (const helper of helpers) helper.end();
  await Promise.race([closed, sleep(LEAVE_MS)]);
  connection.disconnect();
}

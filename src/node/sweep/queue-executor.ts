import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue, Job as QueuedJob } from 'bullmq';
import * as v from 'valibot';
import manifest from '../../../package.json' with { type: 'json' };
import { InputError } from '../../core/errors.ts';
import { failure, type Job, type Outcome, outcomeSchema } from '../../sweep/job.ts';
import type { Executor, Tables } from './executor.ts';
import { KEEP_SECONDS, QUEUE, type Server, tableKey } from './server.ts';

const POLL_MS = 50;
const RENEW_TABLES_MS = 3_600_000;
const JOBS_PER_REQUEST = 1000;
const JOB_OPTIONS = {
  // A fit's own failure is an outcome. Only a fault of the worker, such as a dead thread, uses an attempt.
  attempts: 3,
  removeOnComplete: { age: KEEP_SECONDS },
  removeOnFail: { age: KEEP_SECONDS },
};

function outcomeOf({ data, returnvalue, failedReason }: QueuedJob<Job>): Outcome {
  if (!returnvalue) return failure(`No worker could finish this fit: ${failedReason}`);
  const expected = ['failed', data.fold ? 'scored' : 'model'];
  const valid = v.is(outcomeSchema, returnvalue) && expected.includes(returnvalue.kind);
  return valid ? returnvalue : failure('A worker gave a result of the wrong form.');
}

/**
 * Hands fits to workers through BullMQ. A job's id comes from its content, and BullMQ ignores an id that it has,
 * so submitting again is always safe. Results are polled, since an event can be missed but a finished job stays.
 */
export class QueueExecutor implements Executor {
  private readonly queue: Queue<Job>;
  private readonly interrupted: Promise<unknown>;
  private tablesOffered = 0;

  constructor(
    private readonly server: Server,
    private readonly tables: Tables,
    private readonly signal: AbortSignal,
    private readonly onNote: (note: string) => void,
  ) {
    const { bullmq, connection } = server;
    this.queue = new bullmq.Queue<Job>(QUEUE, { connection, defaultJobOptions: JOB_OPTIONS });
    // The connection says when it is lost, and any other error also fails its command.
    this.queue.on('error', () => {});
    this.interrupted = signal.aborted ? Promise.resolve() : once(signal, 'abort');
  }

  private async offerTables(jobs: ReadonlyMap<string, Job>): Promise<void> {
    const { connection } = this.server;
    for (const hash of new Set([...jobs.values()].map(({ table }) => table)))
      if (!(await connection.expire(tableKey(hash), KEEP_SECONDS)))
        await connection.set(tableKey(hash), Buffer.from(this.tables.get(hash) as Uint8Array), 'EX', KEEP_SECONDS);
    this.tablesOffered = performance.now();
  }

  private async submit(jobs: ReadonlyMap<string, Job>): Promise<void> {
    await this.offerTables(jobs);
    const entries = [...jobs].map(([jobId, data]) => ({ name: 'fit', data, opts: { jobId } }));
    for (let at = 0; at < entries.length; at += JOBS_PER_REQUEST)
      await this.queue.addBulk(entries.slice(at, at + JOBS_PER_REQUEST));
  }

  private async collect(pending: Map<string, Job>, onDone: (id: string, outcome: Outcome) => void): Promise<void> {
    const ids = (await this.queue.getRanges(['completed', 'failed'], 0, -1)).filter((id) => pending.has(id));
    await Promise.all(
      ids.map(async (id) => {
        const job = await this.queue.getJob(id);
        if (!job?.finishedOn) return;
        onDone(id, outcomeOf(job));
        pending.delete(id);
        // Only now that it is on our disk.
        await this.queue.remove(id);
      }),
    );
  }

  /** A server lists the clients of all its databases, and some hosted ones list none. */
  private async lacksWorkers(): Promise<boolean> {
    const workers = await this.queue.getWorkers().catch(() => undefined);
    const own = this.server.connection.options.db;
    return workers?.every(({ db }) => db !== undefined && Number(db) !== own) ?? false;
  }

  private async coordinate(pending: Map<string, Job>, onDone: (id: string, outcome: Outcome) => void): Promise<void> {
    await this.submit(pending);
    if (await this.lacksWorkers())
      this.onNote(`Waiting for a worker. With tightfit ${manifest.version}, run: tightfit worker --queue ADDRESS`);
    while (!this.signal.aborted) {
      const idle = (await this.queue.getJobCountByTypes('waiting', 'active')) === 0;
      await this.collect(pending, onDone);
      if (pending.size === 0) return;
      // The server has forgotten them, or another sweep had the same fits and took the results.
      if (idle) await this.submit(pending);
      if (performance.now() - this.tablesOffered > RENEW_TABLES_MS) await this.offerTables(pending);
      await sleep(POLL_MS);
    }
  }

  async run(jobs: ReadonlyMap<string, Job>, onDone: (id: string, outcome: Outcome) => void): Promise<void> {
    const { name, explain } = this.server;
    await Promise.race([this.coordinate(new Map(jobs), onDone), this.interrupted]).catch((error) => {
      throw error instanceof InputError
        ? error
        : new InputError(`Redis at ${name} refused the sweep: ${explain(error)}.`);
    });
  }

  close(): void {
    this.server.connection.disconnect();
  }
}

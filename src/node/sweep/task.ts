import * as v from 'valibot';
import { InputError } from '../../core/errors.ts';
import type { Table } from '../../data/table.ts';
import { checkOptions } from '../../options/option.ts';
import { splitReadOptions } from '../../options/read.ts';
import type { Task } from '../../runtime/task.ts';
import { failure, type Job, jobOptions, type Outcome, outcomeSchema } from '../../sweep/job.ts';
import { nodePlatform } from '../platform.ts';

const STOP_POLL_MS = 50;

/** Jobs come table by table, so a thread keeps the last one that it parsed. */
let parsed: { key: string; table: Table } | undefined;

/** The workers of an ordinary fit start sooner without these. */
const loadFitting = () => Promise.all([import('../../api/read.ts'), import('../../sweep/run-job.ts')]);

/** Lets a thread that waits for jobs load the code for them meanwhile. */
export const preloadTask: Task<undefined, void> = {
  name: 'sweep-preload',
  async run() {
    await loadFitting();
  },
};

/** One job of a sweep, on whichever thread or machine. Any fault is that job's outcome, and the others go on. */
export const sweepTask: Task<{ job: Job; bytes: Uint8Array; threads: number }, Outcome> = {
  name: 'sweep-job',
  async run({ job, bytes, threads }, monitor) {
    if (monitor.interruption) return failure(monitor.interruption.message);
    const stopper = new AbortController();
    const watch = setInterval(() => monitor.interruption && stopper.abort(), STOP_POLL_MS);
    try {
      const [{ parseTable }, { runJob }] = await loadFitting();
      await monitor.yieldIfDue();
      const [reading, settings] = splitReadOptions(checkOptions(jobOptions, job.options));
      const key = JSON.stringify([job.table, job.name, reading]);
      if (parsed?.key !== key) parsed = { key, table: await parseTable(bytes, { ...reading, name: job.name }) };
      const outcome = await runJob(nodePlatform, parsed.table, job.fold, {
        ...settings,
        threads,
        signal: stopper.signal,
      });
      // As it would be after a journey as JSON, which has no infinity.
      if (v.is(outcomeSchema, JSON.parse(JSON.stringify(outcome)))) return outcome;
      return failure('The error on the held-out rows is not a finite number.');
    } catch (error) {
      return failure(error instanceof InputError ? error.message : `A fault in tightfit: ${error}`);
    } finally {
      clearInterval(watch);
    }
  },
};

import { fitOn } from '../api/fit.ts';
import { Model } from '../api/model.ts';
import { pruneOn } from '../api/prune.ts';
import { reportPage } from '../api/report-page.ts';
import { libraryTasks } from '../api/tasks.ts';
import { InputError } from '../core/errors.ts';
import type { MonitorOptions, Progress } from '../core/monitor.ts';
import { Table } from '../data/table.ts';
import type { Port } from '../runtime/platform.ts';
import { serveTasks } from '../runtime/task.ts';
import type { Job, PageMessage, WorkerMessage } from './messages.ts';
import { portOf, type Role, workerPlatform } from './platform.ts';

const FRAME_MS = 16;

/** Passes on the latest progress once a frame, so that a fast run cannot flood the page. */
function paced(send: (progress: Progress) => void) {
  let waiting: Progress | undefined;
  const flush = () => {
    if (waiting) send(waiting);
    waiting = undefined;
  };
  const onProgress = (progress: Progress) => {
    if (!waiting) setTimeout(flush, FRAME_MS);
    waiting = { ...progress, snapshot: progress.snapshot ?? waiting?.snapshot };
  };
  return { onProgress, flush };
}

async function run(job: Job, hooks: MonitorOptions): Promise<unknown> {
  const [platform, table] = [workerPlatform(), Table.from(job.table)];
  if (job.kind === 'report') return reportPage({ ...job.result, model: new Model(job.result.model) }, table, job.title);
  const result = await (job.kind === 'prune'
    ? pruneOn(platform, new Model(job.model), table, { ...job.settings, ...hooks })
    : fitOn(platform, table, { ...job.settings, ...hooks, from: job.model && new Model(job.model) }));
  return { ...result, model: result.model.data };
}

function servePage(page: Port<WorkerMessage, PageMessage>): void {
  const stopper = new AbortController();
  const { onProgress, flush } = paced((progress) => page.send({ kind: 'progress', progress }));
  page.onMessage(async (message) => {
    if (message.kind === 'stop') return stopper.abort();
    try {
      const output = await run(message, { onProgress, signal: stopper.signal });
      flush();
      page.send({ kind: 'done', output });
    } catch (error) {
      page.send({ kind: 'failed', error: error as Error, isInputError: error instanceof InputError });
    }
  });
}

if ((self.name as Role) === 'tightfit') servePage(portOf(self as unknown as MessagePort));
else addEventListener('message', ({ ports }) => serveTasks(portOf(ports[0]), libraryTasks));

import { fitOn } from '../api/fit.ts';
import { Model } from '../api/model.ts';
import { pruneOn } from '../api/prune.ts';
import type { FitResult } from '../api/result.ts';
import { libraryTasks } from '../api/tasks.ts';
import { InputError } from '../core/errors.ts';
import type { MonitorOptions, Progress } from '../core/monitor.ts';
import { Table } from '../data/table.ts';
import type { Port } from '../engine/threads/platform.ts';
import { serveTasks } from '../engine/threads/task.ts';
import type { Job, News, Order } from './messages.ts';
import { poolStarted, type Role, workerPlatform } from './platform.ts';

const FRAME_MS = 16;

const parent = <Sent, Received>(): Port<Sent, Received> => ({
  send: (message) => postMessage(message),
  onMessage: (listener) => addEventListener('message', ({ data }) => listener(data)),
});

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

function run(job: Job, hooks: MonitorOptions): Promise<FitResult> {
  const [platform, table] = [workerPlatform(), Table.from(job.table)];
  if (job.kind === 'prune') return pruneOn(platform, new Model(job.model), table, { ...job.settings, ...hooks });
  return fitOn(platform, table, { ...job.settings, ...hooks, from: job.model && new Model(job.model) });
}

function servePage(page: Port<News, Order>): void {
  const stopper = new AbortController();
  const { onProgress, flush } = paced((progress) => page.send({ kind: 'progress', progress }));
  page.onMessage(async (order) => {
    if (order.kind === 'stop') return stopper.abort();
    try {
      const { model, ...result } = await run(order, { onProgress, signal: stopper.signal }).finally(poolStarted);
      flush();
      page.send({ kind: 'done', result, model: model.data });
    } catch (error) {
      page.send({ kind: 'failed', error: error as Error, isInputError: error instanceof InputError });
    }
  });
}

if ((self.name as Role) === 'tightfit') servePage(parent());
else serveTasks(parent(), libraryTasks);

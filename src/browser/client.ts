/** The page's side of work in workers. */

import { checkHooks } from '../api/arguments.ts';
import type { FitOptions } from '../api/fit.ts';
import { checkModel, Model } from '../api/model.ts';
import type { PruneOptions, PruneResult } from '../api/prune.ts';
import { checkReport, type ReportOptions } from '../api/report.ts';
import type { FitResult } from '../api/result.ts';
import { InputError } from '../core/errors.ts';
import { type Rows, tableOfRows } from '../data/rows.ts';
import { fitOptions } from '../options/fit.ts';
import { checkOptions } from '../options/option.ts';
import { pruneOptions } from '../options/prune.ts';
import type { Job, PageMessage, Sent, WorkerMessage } from './messages.ts';
import type { Role } from './platform.ts';

/** worker.ts, which the build bundles into one string. */
declare const WORKER_SOURCE: string;

// A worker made from a string needs no help from a bundler, and starts even if this module came from another origin.
const url = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));

const REFUSED = "it could not start. If the page has a Content-Security-Policy, it must allow 'worker-src blob:'";

type Hooks = Pick<FitOptions, 'onProgress' | 'signal'>;

/** Does a job in a worker, with as many more as that asks for. All of them end with the job. */
function inWorkers<Output>(job: Job, { onProgress, signal }: Hooks = {}): Promise<Output> {
  const workers: Worker[] = [];
  const send = (message: PageMessage) => workers[0].postMessage(message);
  const stop = () => send({ kind: 'stop' });
  return new Promise<Output>((resolve, reject) => {
    function start(name: Role): Worker {
      const worker = new Worker(url, { name });
      worker.onerror = ({ message }) => reject(new Error(`A worker died: ${message || REFUSED}`));
      workers.push(worker);
      return worker;
    }
    start('tightfit').onmessage = ({ data: message }: MessageEvent<WorkerMessage>) => {
      if (message.kind === 'done') return resolve(message.output as Output);
      if (message.kind === 'failed')
        return reject(message.isInputError ? new InputError(message.error.message) : message.error);
      try {
        if (message.kind === 'spawn') start('tightfit pool').postMessage(undefined, [message.port]);
        else onProgress?.(message.progress);
      } catch (error) {
        reject(error);
      }
    };
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    send(job);
  }).finally(() => {
    signal?.removeEventListener('abort', stop);
    for (const worker of workers) {
      worker.onmessage = null;
      worker.terminate();
    }
  });
}

async function trained<Result extends FitResult>(job: Job, hooks: Hooks) {
  const result = await inWorkers<Sent<Result>>(job, hooks);
  return { ...result, model: new Model(result.model) };
}

/** Options are copied, and rows made a table, since a framework's reactive objects cannot be sent to a worker. */
const copied = <Settings>(settings: Settings): Settings => JSON.parse(JSON.stringify(settings));

export function fit(rows: Rows, given: FitOptions = {}): Promise<FitResult> {
  const { onProgress, signal, from, ...options } = checkHooks(given);
  const { table, targets } = tableOfRows(rows);
  const settings = copied({ target: targets, ...checkOptions(fitOptions, options) });
  const model = from === undefined ? undefined : checkModel(from, 'Option from').data;
  return trained({ kind: 'fit', table, settings, model }, { onProgress, signal });
}

export function prune(from: Model, rows: Rows, given: PruneOptions = {}) {
  const { onProgress, signal, ...options } = checkHooks(given);
  const [model, settings] = [checkModel(from, 'prune').data, copied(checkOptions(pruneOptions, options))];
  const job = { kind: 'prune', table: tableOfRows(rows).table, settings, model } as const;
  return trained<PruneResult>(job, { onProgress, signal });
}

export function report(given: FitResult, rows: Rows, options: ReportOptions = {}): Promise<string> {
  checkReport(given, options);
  const { model, summary, trace, heldOut } = given;
  const held = heldOut && { places: [...heldOut.places], predictions: heldOut.predictions };
  const result = {
    model: model.data,
    summary: copied(summary),
    trace: trace.map((point) => ({ ...point })),
    heldOut: held,
  };
  return inWorkers({ kind: 'report', table: tableOfRows(rows).table, result, title: options.title });
}

/** The page's side of training in a worker. */

import { checkHooks } from '../api/arguments.ts';
import type { FitOptions } from '../api/fit.ts';
import { checkModel, Model } from '../api/model.ts';
import type { PruneOptions, PruneResult } from '../api/prune.ts';
import type { FitResult } from '../api/result.ts';
import { InputError } from '../core/errors.ts';
import { type Rows, tableOfRows } from '../data/rows.ts';
import { fitOptions } from '../options/fit.ts';
import { checkOptions } from '../options/option.ts';
import { pruneOptions } from '../options/prune.ts';
import type { Job, News, Order } from './messages.ts';
import { startWorker } from './platform.ts';

/** worker.ts, which the build bundles into one string. */
declare const WORKER_SOURCE: string;

// A worker made from a string needs no help from a bundler, and starts even if this module came from another origin.
const url = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));

function inWorker(job: Job, { onProgress, signal }: Pick<FitOptions, 'onProgress' | 'signal'>): Promise<FitResult> {
  const worker = startWorker<Order, News>(url, 'tightfit');
  const stop = () => worker.send({ kind: 'stop' });
  return new Promise<FitResult>((resolve, reject) => {
    worker.onFailure((error) => reject(new Error(`The training worker died: ${error.message}`)));
    worker.onMessage((news) => {
      if (news.kind === 'done') return resolve({ ...news.result, model: new Model(news.model) });
      if (news.kind === 'failed') return reject(news.isInputError ? new InputError(news.error.message) : news.error);
      try {
        onProgress?.(news.progress);
      } catch (error) {
        reject(error);
      }
    });
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    worker.send(job);
  }).finally(() => {
    signal?.removeEventListener('abort', stop);
    worker.end();
  });
}

/** Options are copied, and rows made a table, since a framework's reactive objects cannot be sent to a worker. */
const copied = <Settings>(settings: Settings): Settings => JSON.parse(JSON.stringify(settings));

export function fit(rows: Rows, given: FitOptions = {}): Promise<FitResult> {
  const { onProgress, signal, from, ...options } = checkHooks(given);
  const { table, targets } = tableOfRows(rows);
  const settings = copied({ target: targets, ...checkOptions(fitOptions, options) });
  const model = from === undefined ? undefined : checkModel(from, 'Option from').data;
  return inWorker({ kind: 'fit', table, settings, model }, { onProgress, signal });
}

export function prune(from: Model, rows: Rows, given: PruneOptions = {}) {
  const { onProgress, signal, ...options } = checkHooks(given);
  const [model, settings] = [checkModel(from, 'prune').data, copied(checkOptions(pruneOptions, options))];
  const job = { kind: 'prune', table: tableOfRows(rows).table, settings, model } as const;
  return inWorker(job, { onProgress, signal }) as Promise<PruneResult>;
}

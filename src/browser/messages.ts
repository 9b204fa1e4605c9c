/** What passes between a page and the worker that works for it. */
import type { FitResult } from '../api/result.ts';
import type { Progress } from '../core/monitor.ts';
import type { TableData } from '../data/table.ts';
import type { ModelData } from '../model/model.ts';
import type { FitSettings } from '../options/fit.ts';
import type { PruneSettings } from '../options/prune.ts';

/** A result whose model is plain data, as messages need. */
export type Sent<Result extends FitResult> = Omit<Result, 'model'> & { readonly model: ModelData };

export type Job = { readonly table: TableData } & (
  | { readonly kind: 'fit'; readonly settings: FitSettings; readonly model?: ModelData }
  | { readonly kind: 'prune'; readonly settings: PruneSettings; readonly model: ModelData }
  | { readonly kind: 'report'; readonly result: Sent<FitResult>; readonly title?: string }
);

export type PageMessage = Job | { readonly kind: 'stop' };

export type WorkerMessage =
  | { readonly kind: 'progress'; readonly progress: Progress }
  /** Asks for one more worker, which will take its tasks from this port. */
  | { readonly kind: 'spawn'; readonly port: MessagePort }
  | { readonly kind: 'done'; readonly output: unknown }
  | { readonly kind: 'failed'; readonly error: Error; readonly isInputError: boolean };

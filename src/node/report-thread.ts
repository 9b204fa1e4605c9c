/** A report can take many seconds, in which the thread that draws it hears no signal. */
import { once } from 'node:events';
import type { report } from '../api/report.ts';
import type { FitResult } from '../api/result.ts';
import { Table, type TableData } from '../data/table.ts';
import type { ModelData } from '../model/model.ts';
import { Helper } from '../runtime/helper.ts';
import type { Task } from '../runtime/task.ts';
import { nodePlatform } from './platform.ts';

type Options = Parameters<typeof report>[2];
interface ReportJob {
  readonly result: Omit<FitResult, 'model'>;
  readonly model: ModelData;
  readonly table: TableData;
  readonly options: Options;
}

export const reportTask: Task<ReportJob, string> = {
  name: 'report',
  async run({ result, model, table, options }) {
    const [{ report }, { Model }] = await Promise.all([import('../api/report.ts'), import('../api/model.ts')]);
    return report({ ...result, model: new Model(model) }, Table.from(table), options);
  },
};

/** The page, or nothing as soon as `signal` aborts. */
export async function reportOnThread(
  { model, ...result }: FitResult,
  table: Table,
  options: Options,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (signal.aborted) return undefined;
  const helper = new Helper(nodePlatform);
  const page = helper.ready.then(() => helper.run(reportTask, { result, model: model.data, table, options }));
  return Promise.race([page, once(signal, 'abort').then(() => undefined)]).finally(helper.end);
}

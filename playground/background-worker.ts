import { type ExportOptions, exportModel } from '../src/api/export.ts';
import { Model } from '../src/api/model.ts';
import { type OptimizeOptions, optimize } from '../src/api/optimize.ts';
import { type SuggestOptions, suggest } from '../src/api/suggest.ts';
import { Table, type TableData } from '../src/data/table.ts';

export const calls = {
  export: (model: Model['data'], options: ExportOptions) => exportModel(new Model(model), options),
  optimize: (model: Model['data'], options: OptimizeOptions) => optimize(new Model(model), options),
  suggest: (table: TableData, options: SuggestOptions) => suggest(Table.from(table), options),
};

self.onmessage = ({ data: { name, given } }) =>
  (calls[name as keyof typeof calls] as (...given: unknown[]) => Promise<unknown>)(...given).then(
    (output) => postMessage({ output }),
    (error: Error) => postMessage({ error: error.message }),
  );

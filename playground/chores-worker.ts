import { type ExportOptions, exportModel, Model, type OptimizeOptions, optimize } from 'tightfit';

export const chores = {
  export: (model: Model['data'], options: ExportOptions) => exportModel(new Model(model), options),
  optimize: (model: Model['data'], options: OptimizeOptions) => optimize(new Model(model), options),
};

onmessage = ({ data: { name, given } }) =>
  (chores[name as keyof typeof chores] as (...given: unknown[]) => Promise<unknown>)(...given).then(
    (output) => postMessage({ output }),
    (error: Error) => postMessage({ error: error.message }),
  );

import type { Optimum, Solution } from '../analysis/optimize.ts';
import { checkOptions } from '../options/option.ts';
import { type OptimizeOptions, optimizeOptions } from '../options/surrogate.ts';
import { checkModel, type Model } from './model.ts';

export type { OptimizeOptions, Optimum, Solution };

/** The inputs that minimise, maximise or match a model's targets. A request that nothing meets is an `InputError`. */
export async function optimize(model: Model, options: OptimizeOptions = {}): Promise<Optimum> {
  const [{ data }, checked] = [checkModel(model, 'optimize'), checkOptions(optimizeOptions, options)];
  return (await import('../analysis/optimize.ts')).optimum(data, checked);
}

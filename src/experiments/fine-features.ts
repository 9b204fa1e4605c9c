import type { OptimizerName } from '../optimize/optimizers.ts';
import { approximation, contestant } from './approximation.ts';
import type { Bench, Reproduction, ResultTable } from './experiment.ts';
import { median, runGroups, worst } from './groups.ts';

/** The multiply-adds that `--method` has by default. BFGS needs about so many to shape the spikes. */
const LONG_WORK = 3e10;

export async function gdcAgainstMse(bench: Bench, optimizer: OptimizerName = 'ssbfgs'): Promise<ResultTable> {
  const methods = (['mse', 'gdc'] as const).map((method) => ({
    ...contestant(bench, 'fine-features', method.toUpperCase(), { method, optimizer }),
    work: LONG_WORK,
  }));
  const groups = await runGroups(bench, methods, bench.starts ?? 10);
  const rows = groups.map((group) => ({
    method: group.label,
    'median MSE': median(group),
    'worst MSE': worst(group),
    "times below MSE's median": median(groups[0]) / median(group),
  }));
  return { title: `Clean, with ${optimizer} for ${LONG_WORK.toExponential()} multiply-adds`, rows };
}

export default async function fineFeatures(bench: Bench): Promise<Reproduction> {
  const { setting, tables, plots } = await approximation(bench, 'fine-features');
  return { setting, tables: bench.full ? tables : [...tables, await gdcAgainstMse(bench)], plots };
}

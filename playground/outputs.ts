/** What every kind of model gives, and how its errors are shown. */
import type { Evaluation, Model, PredictOptions } from 'tightfit';
import { percent } from '../src/core/words.ts';
import { type Encoding, targetNames, taskOf } from '../src/data/encoding.ts';
import { type Html, table } from '../src/report/page.ts';
import { errorText } from '../src/report/text.ts';
import { COVERAGE } from '../src/report/view.ts';

/** Probabilities or intervals, and last whether each row is far from those of the fit. */
export function allColumns({ data: { encoding, uncertainty } }: Model): PredictOptions {
  const extras = taskOf(encoding) === 'classify' ? { probabilities: true } : uncertainty && { interval: COVERAGE };
  return { ...extras, flagRange: true };
}

export function evaluationTable(head: string, encoding: Encoding, errors: Evaluation, relative = false): Html {
  const names = targetNames(encoding);
  if (errors.errorRate !== undefined)
    return table(
      [head, 'Classified wrongly'],
      names.map((name) => [name, percent(errors.errorRates?.[name] ?? errors.errorRate)]),
    );
  const lines = names.map((name) => [
    name,
    ...[errors.rmse, errors.maxError].map((own) => errorText(own[name], relative)),
  ]);
  return table([head, 'Typical error (RMSE)', 'Worst error'], lines);
}

import { listed } from '../core/words.ts';
import { type Rows, tableOfRows } from '../data/rows.ts';
import { checkIsOptions } from '../options/option.ts';
import { checkModel } from './model.ts';
import type { FitResult } from './result.ts';

/** An account of a fit, as one HTML page that needs no other file. `rows` are the rows to draw it over. */
export async function report(
  result: FitResult,
  rows: Rows,
  options: { readonly title?: string } = {},
): Promise<string> {
  checkModel(result?.model, 'The result given to report');
  checkIsOptions(options);
  const { model, summary, trace } = result;
  const [{ fitReport }, { verdictSection }, { examine }] = await Promise.all([
    import('../report/fit-report.ts'),
    import('./verdict.ts'),
    import('./examine.ts'),
  ]);
  const { table } = tableOfRows(rows);
  const { diagnoses } = await examine({ ...model.data, members: model.data.members.slice(0, 1) }, table);
  const title = options.title ?? `A fit of ${listed(summary.targets, 3)}`;
  return fitReport(
    { model: model.data, verdict: verdictSection(summary), trace, diagnosis: diagnoses[0] },
    table,
    title,
  );
}

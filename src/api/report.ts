import { type Rows, tableOfRows } from '../data/rows.ts';
import { checkIsOptions } from '../options/option.ts';
import { checkModel } from './model.ts';
import type { FitResult } from './result.ts';

export interface ReportOptions {
  readonly title?: string;
}

export function checkReport(result: FitResult, options: ReportOptions): void {
  checkModel(result?.model, 'The result given to report');
  checkIsOptions(options);
}

/** An account of a fit, as one HTML page that needs no other file. `rows` are the fit's, or new ones to check it on. */
export async function report(result: FitResult, rows: Rows, options: ReportOptions = {}): Promise<string> {
  checkReport(result, options);
  const { reportPage } = await import('./report-page.ts');
  return reportPage(result, tableOfRows(rows).table, options.title);
}

import type { Suggestion } from '../analysis/suggest/suggest.ts';
import { type Rows, tableOfRows } from '../data/rows.ts';
import { checkOptions } from '../options/option.ts';
import { type SuggestSettings, suggestAllOptions } from '../options/surrogate.ts';

export type { Suggestion };
export type SuggestOptions = SuggestSettings;

/** The next runs to make. With no rows, `range` names the inputs, and the runs are a first design. */
export async function suggest(rows: Rows, options: SuggestOptions = {}): Promise<Suggestion> {
  const checked = checkOptions(suggestAllOptions, options);
  const { table, targets } = Array.isArray(rows) && rows.length === 0 ? {} : tableOfRows(rows);
  return (await import('../analysis/suggest/suggest.ts')).suggestRuns(table, { target: targets, ...checked });
}

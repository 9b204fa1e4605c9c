import { tableOfNames } from '../analysis/suggest/columns.ts';
import { type SuggestOptions, suggest } from '../api/suggest.ts';
import { NoRowsError } from '../data/table.ts';
import { csvLines } from '../formats/write-csv.ts';
import { readTable } from '../node/read-table.ts';
import { checkLayoutOptions, type ReadOptions, splitReadOptions } from '../options/read.ts';

export type SuggestFlags = SuggestOptions & ReadOptions & { readonly json?: boolean };

function headerAlone(error: unknown) {
  if (error instanceof NoRowsError && error.names.length > 0) return tableOfNames(error.source, error.names);
  throw error;
}

export async function runSuggest(path: string | undefined, flags: SuggestFlags): Promise<void> {
  const [reading, { json, ...options }] = splitReadOptions(flags);
  if (path === undefined) checkLayoutOptions(reading, 'No table was given');
  const suggestion = await suggest(
    path === undefined ? [] : await readTable(path, reading).catch(headerAlone),
    options,
  );
  const { runs, inputs, notes } = suggestion;
  for (const note of notes) console.error(note);
  if (json) console.log(JSON.stringify(suggestion));
  else process.stdout.write(csvLines([[...inputs], ...runs.map((run) => inputs.map((name) => run[name]))]));
}

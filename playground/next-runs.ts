/** The runs to make next: where the model is least sure, or where a better run is likeliest. */
import type { Suggestion, SuggestOptions, Table } from 'tightfit';
import { counted } from '../src/core/words.ts';
import { csvLines } from '../src/formats/write-csv.ts';
import { columnOptions } from '../src/options/columns.ts';
import { table } from '../src/report/page.ts';
import { dateText } from '../src/report/text.ts';
import { inWorker } from './background.ts';
import { button, drawn, save } from './dom.ts';
import type { Fit } from './state.ts';
import { noteList } from './words.ts';

function runsOf({ name, model }: Fit, { runs, inputs, notes }: Suggestion): Node[] {
  const isDate = (input: string) =>
    model.data.encoding.inputs.some((own) => own.name === input && 'date' in own && own.date);
  const lines = runs.map((run) =>
    inputs.map((input) => (isDate(input) ? dateText(Number(run[input]), 0) : run[input])),
  );
  const download = () => save(`${name}.next.csv`, csvLines([[...inputs], ...lines]));
  return [noteList(notes), drawn(table(inputs, lines)), button(`Save ${counted(runs.length, 'run')}`, download)];
}

/** The table's columns keep the roles that they had in the fit. */
export async function nextRuns(fit: Fit, rows: Table, options: SuggestOptions, signal: AbortSignal): Promise<Node[]> {
  const roles = Object.entries(fit.model.data.provenance.options).filter(([option]) => option in columnOptions);
  return runsOf(fit, await inWorker(signal, 'suggest', rows, { ...Object.fromEntries(roles), ...options }));
}

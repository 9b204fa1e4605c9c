/** Predictions for every row of a second file, and the errors if it has the targets. */
import type { Model, Table } from 'tightfit';
import { indices } from '../src/core/arrays.ts';
import { counted, figure } from '../src/core/words.ts';
import { targetNames } from '../src/data/encoding.ts';
import { folded } from '../src/data/names.ts';
import { csvLines } from '../src/formats/write-csv.ts';
import { type Content, note, table } from '../src/report/page.ts';
import { Answer } from './answer.ts';
import { button, drawn, filePicker, make, save } from './dom.ts';
import type { Values } from './fields.ts';
import { stemOf } from './names.ts';
import { allColumns, evaluationTable } from './outputs.ts';
import { ReadingControls, readFile } from './reading.ts';
import type { Fit } from './state.ts';
import { noteList, reworded } from './words.ts';

const PREVIEW = { rows: 8, columns: 30 };

function errorsOn(model: Model, rows: Table): Content {
  const targets = targetNames(model.data.encoding);
  const names = rows.columns.map(({ name }) => folded(name));
  if (!targets.every((name) => names.includes(folded(name)))) return false;
  try {
    return evaluationTable("On this file's rows", model.data.encoding, model.evaluate(rows));
  } catch (error) {
    // A target column that is still to be filled in must not stop the predictions.
    return note(reworded((error as Error).message));
  }
}

function predictions({ model, name }: Fit, rows: Table, fileName: string): Node[] {
  const columns = model.predictTable(rows, allColumns(model));
  const heads = columns.map((column) => column.name);
  const lineAt = (row: number) => columns.map(({ values, classes }) => (classes ? classes[values[row]] : values[row]));
  const lines = Array.from(indices(Math.min(PREVIEW.rows, rows.rows)), (row) => [
    rows.placeOf(row),
    ...lineAt(row)
      .slice(0, PREVIEW.columns)
      .map((cell) => (typeof cell === 'string' ? cell : figure(cell, 8))),
  ]);
  const download = () =>
    save(`${stemOf(fileName)}.${name}.csv`, csvLines([heads, ...Array.from(indices(rows.rows), lineAt)]));
  return [
    drawn([errorsOn(model, rows), table(['', ...heads.slice(0, PREVIEW.columns)], lines)]),
    noteList(model.review(rows).notes),
    button(`Save ${counted(rows.rows, 'prediction')}`, download),
  ];
}

export function fileTool(fit: Fit, outdated: AbortSignal): HTMLElement {
  const [label, answer] = [make('span', {}, 'Drop a table of inputs here, or choose one'), new Answer(outdated)];
  let [file, values]: [File | undefined, Values] = [undefined, {}];
  const reading = new ReadingControls((change) => file && open(file, { ...values, ...change }));
  function open(chosen: File, given: Values = {}): void {
    [file, values, label.textContent] = [chosen, given, chosen.name];
    reading.show(chosen, given);
    answer.show(async () => predictions(fit, await readFile(chosen, given), chosen.name));
  }
  return make(
    'section',
    {},
    make('h2', {}, 'Predict for a file'),
    filePicker(label, open),
    reading.element,
    answer.element,
  );
}

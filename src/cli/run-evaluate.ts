import { counted, quoted } from '../core/words.ts';
import { type Encoding, targetNames, taskOf } from '../data/encoding.ts';
import { rawTargets, UNSEEN_CLASS } from '../data/match.ts';
import type { Table } from '../data/table.ts';
import { readModel } from '../node/model-file.ts';
import { readTable, readTestImages } from '../node/read-table.ts';
import { checkLayoutOptions, type ReadOptions, splitReadOptions } from '../options/read.ts';
import { errorLines } from './summary.ts';

export interface EvaluateFlags extends ReadOptions {
  readonly json?: boolean;
}

function targetNotes(table: Table, encoding: Encoding): string[] {
  return rawTargets(table, encoding).flatMap((values, j) => {
    const name = quoted(targetNames(encoding)[j]);
    const missing = values.filter(Number.isNaN).length;
    const unseen = taskOf(encoding) === 'classify' ? values.filter((at) => at === UNSEEN_CLASS).length : 0;
    return [
      ...(missing > 0 ? [`Left out: ${counted(missing, 'row')} with no ${name}.`] : []),
      ...(unseen > 0 ? [`Counted as wrong: ${counted(unseen, 'row')} whose ${name} is no class of the model.`] : []),
    ];
  });
}

export async function runEvaluate(modelPath: string, dataPath: string, flags: EvaluateFlags): Promise<void> {
  const [reading, { json }] = splitReadOptions(flags);
  const model = await readModel(modelPath);
  const testImages = await readTestImages(dataPath);
  if (testImages) checkLayoutOptions(reading, `${dataPath} is a folder`);
  const table = testImages ?? (await readTable(dataPath, reading));
  const errors = model.evaluate(table);
  const notes = [
    ...(table.shape ? [`Scored ${counted(table.rows, testImages ? 'test image' : 'training image')}.`] : []),
    ...model.review(table).notes,
    ...targetNotes(table, model.data.encoding),
  ];
  for (const note of notes) console.error(note);
  console.log(json ? JSON.stringify({ ...errors, rows: table.rows, notes }) : errorLines(errors).join('\n'));
}

import { once } from 'node:events';
import type { Review } from '../api/model.ts';
import { type PredictedColumn, predictedRows } from '../api/predict-outputs.ts';
import { csvLines } from '../formats/write-csv.ts';
import { readModel } from '../node/model-file.ts';
import { readTable } from '../node/read-table.ts';
import { checkOptions } from '../options/option.ts';
import { type PredictOptions, predictOptions } from '../options/predict.ts';
import { type ReadOptions, splitReadOptions } from '../options/read.ts';

export interface PredictFlags extends PredictOptions, ReadOptions {
  readonly json?: boolean;
}

const CHUNK_ROWS = 4096;

function* chunksOf([{ values }]: readonly PredictedColumn[]): Generator<[from: number, to: number]> {
  for (let from = 0; from < values.length; from += CHUNK_ROWS) yield [from, Math.min(from + CHUNK_ROWS, values.length)];
}

function* csvText(columns: readonly PredictedColumn[]): Generator<string> {
  yield csvLines([columns.map(({ name }) => name)]);
  const labels = columns.map(({ classes }) => classes?.map((label) => csvLines([[label]]).slice(0, -1)));
  for (const [from, to] of chunksOf(columns)) {
    let text = '';
    for (let row = from; row < to; row++)
      for (let j = 0; j < columns.length; j++) {
        const value = columns[j].values[row];
        text += `${labels[j]?.[value] ?? value}${j + 1 < columns.length ? ',' : '\n'}`;
      }
    yield text;
  }
}

function* jsonText(columns: readonly PredictedColumn[], review: Review): Generator<string> {
  yield '{"predictions":[';
  for (const [from, to] of chunksOf(columns))
    yield `${from > 0 ? ',' : ''}${JSON.stringify(predictedRows(columns, from, to)).slice(1, -1)}`;
  yield `],${JSON.stringify(review).slice(1)}\n`;
}

export async function runPredict(modelPath: string, dataPath: string, flags: PredictFlags): Promise<void> {
  const [reading, { json, ...given }] = splitReadOptions(flags);
  const options = checkOptions(predictOptions, given);
  const model = await readModel(modelPath);
  const table = await readTable(dataPath, reading);
  // Numbers first and text in pieces: an error then leaves no partial output, and the text is never held whole.
  const columns = model.predictTable(table, options);
  const review = model.review(table);
  for (const note of review.notes) console.error(note);
  for (const text of json ? jsonText(columns, review) : csvText(columns))
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

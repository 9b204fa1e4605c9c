/** JSON and JSON Lines. */

import { InputError } from '../core/errors.ts';
import { counted, quoted } from '../core/words.ts';
import { LIMITS, tooLarge } from '../data/limits.ts';
import { recordAdder } from '../data/rows.ts';
import type { Table } from '../data/table.ts';
import { TableBuilder } from '../data/table-builder.ts';
import type { ReadOptions } from '../options/read.ts';
import { tableOfGrid } from './grid/grid.ts';
import type { Lines } from './lines.ts';

type Json = Record<string, unknown>;
const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isFilled = (line: string) => line.trim() !== '';

/** A header such as `[s],[V]` is not JSON. JSON under a comment is, and gets JSON's message. */
export function isJson({ head }: Lines): boolean {
  const start = head
    .filter((line) => isFilled(line) && !/^(\/\/|#|```)/.test(line))
    .slice(0, 2)
    .map((line) => line.slice(0, 1000));
  return /^\s*(\{\s*["'}]|\[\s*([[{\]"]|-?[\d.]+\s*,))/.test(start.join('\n'));
}

function parse(text: string, source: string, firstLine = 1): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Python writes NaN and Infinity bare.
    const strict = text.replace(
      /"(?:[^"\\]|\\.)*"|NaN|Infinity/g,
      (match) => ({ NaN: 'null', Infinity: '1e999' })[match] ?? match,
    );
    try {
      return JSON.parse(strict);
    } catch (error) {
      const { message } = error as Error;
      const offset = /position (\d+)/.exec(message)?.[1];
      const lines = offset
        ? strict.slice(0, Number(offset)).split('\n').length - 1
        : text.includes('\n')
          ? undefined
          : 0;
      const place = lines === undefined ? source : `${source} line ${firstLine + lines}`;
      throw new InputError(`${place} is not valid JSON: ${message.replace(/\s+/g, ' ')}.`);
    }
  }
}

function tableOfRecords(records: readonly unknown[], source: string, options: ReadOptions): Table {
  if (Array.isArray(records[0]) && records.every(Array.isArray))
    return tableOfGrid(source, records, { ...options, unit: 'row' });
  const builder = new TableBuilder(source, [], options);
  const add = recordAdder(builder, null);
  for (const [index, record] of records.entries()) add(record, index + 1);
  return builder.finish();
}

/** Each column is an array, or an object keyed by row as pandas writes it. */
function tableOfColumns(columns: [string, object][], source: string, options: ReadOptions): Table {
  const [[firstName, first]] = columns;
  const keys = Object.keys(first);
  const uneven = columns.find(
    ([, cells]) => Object.keys(cells).length !== keys.length || keys.some((key) => !Object.hasOwn(cells, key)),
  );
  if (uneven)
    throw new InputError(
      `${source} has ${counted(keys.length, 'value')} in ${quoted(firstName)}, and other rows in ${quoted(uneven[0])}. Use null where a value is unknown.`,
    );
  const builder = new TableBuilder(
    source,
    columns.map(([name]) => name),
    options,
  );
  for (const key of keys) {
    builder.startRow();
    for (const [index, [, cells]] of columns.entries()) builder.add(index, (cells as Json)[key]);
  }
  return builder.finish();
}

function tableOfDocument(json: unknown, source: string, options: ReadOptions): Table {
  if (!isObject(json)) return tableOfRecords(json as unknown[], source, options);
  const { columns, data } = json;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray))
    return tableOfGrid(source, [columns, ...data], { ...options, unit: 'row', header: 1 });
  const entries = Object.entries(json);
  const lists = entries.filter(([, value]) => Array.isArray(value) && isObject(value[0]));
  if (lists.length > 1) throw new InputError(`${source} holds several lists of rows. Keep one in the file.`);
  if (lists.length === 1) return tableOfRecords(lists[0][1] as unknown[], source, options);
  const areColumns = entries.length > 0 && entries.every(([, value]) => typeof value === 'object' && value !== null);
  return areColumns
    ? tableOfColumns(entries as [string, object][], source, options)
    : tableOfRecords([json], source, options);
}

async function eachLine({ head, rest }: Lines, take: (line: string, position: number) => void): Promise<void> {
  let position = 0;
  for (const line of head) take(line, ++position);
  for await (const batch of rest) for (const line of batch) take(line, ++position);
}

export async function readJson(lines: Lines, source: string, options: ReadOptions): Promise<Table> {
  const [first, second] = lines.head.filter(isFilled).map((line) => line.trim());
  if (second?.startsWith('{') && first.startsWith('{') && first.endsWith('}')) {
    const builder = new TableBuilder(source, [], { ...options, unit: 'line' });
    const add = recordAdder(builder, null);
    await eachLine(lines, (line, position) => isFilled(line) && add(parse(line, source, position), position));
    return builder.finish();
  }
  const all: string[] = [];
  let size = 0;
  await eachLine(lines, (line) => {
    size += line.length + 1;
    if (size > LIMITS.wholeBytes) throw tooLarge(source, LIMITS.wholeBytes, 'character', 'Use JSON Lines or CSV.');
    all.push(line);
  });
  if (!(second?.startsWith('[') && first.endsWith(']')))
    return tableOfDocument(parse(all.join('\n'), source), source, options);
  const rows = all.map((line, index) => (isFilled(line) ? [parse(line, source, index + 1)].flat() : []));
  return tableOfGrid(source, rows, { ...options, unit: 'line' });
}

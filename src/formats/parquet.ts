/** Parquet, a column at a time. */
import {
  type ColumnData,
  type FileMetaData,
  parquetMetadata,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import { quoted } from '../core/words.ts';
import { DAY, daysOfTime } from '../data/dates.ts';
import { checkSize, LIMITS, tooLarge } from '../data/limits.ts';
import type { Table } from '../data/table.ts';
import { TableBuilder } from '../data/table-builder.ts';
import type { ReadOptions } from '../options/read.ts';
import type { ByteSource } from './bytes.ts';

/** A column of the file, or a range that pandas keeps only in the metadata. */
type Field = { readonly name: string } & ({ readonly element: SchemaElement } | { start: number; step: number });

const UNNAMED_INDEX = /^__index_level_\d+__$/;
const rangeSchema = v.object({
  name: v.nullable(v.union([v.string(), v.number()])),
  start: v.number(),
  step: v.number(),
});
const pandasSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ index_columns: v.array(v.union([v.string(), rangeSchema])) }),
);
const PER_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

/** The library's dates hold whole milliseconds. These keep the microsecond, as a date in text does. */
const daysOfCount = (perMillisecond: bigint) => (time: bigint) =>
  daysOfTime(
    Number(time / perMillisecond),
    Math.round((1000 * Number(time % perMillisecond)) / Number(perMillisecond)) / 1000,
  );
const parsers = { timestampFromMicroseconds: daysOfCount(1000n), timestampFromNanoseconds: daysOfCount(1_000_000n) };

/** Set for a time of day, which the library leaves as a count. */
function timeUnitOf({ logical_type: logical, converted_type: old }: SchemaElement) {
  if (logical?.type === 'TIME') return logical.unit;
  return old === 'TIME_MILLIS' ? 'MILLIS' : old === 'TIME_MICROS' ? 'MICROS' : undefined;
}

const isMeasured = ({ type, logical_type: logical }: SchemaElement) =>
  /^(FLOAT|DOUBLE|INT96)$/.test(type ?? '') || /^(DATE|TIME)/.test(logical?.type ?? '');

/** pandas stores its index last, where it would be taken for the target. It goes first, as in pandas's CSV. */
function fieldsOf(metadata: FileMetaData): Field[] {
  const stored = parquetSchema(metadata).children.map(({ element }) => ({ name: element.name, element }));
  const pandas = v.safeParse(pandasSchema, metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value);
  const levels = pandas.success ? pandas.output.index_columns : [];
  const index = levels.flatMap((level): Field[] => {
    if (typeof level !== 'string') return level.name === null ? [] : [{ ...level, name: String(level.name) }];
    const own = stored.filter(({ name }) => name === level);
    if (!UNNAMED_INDEX.test(level)) return own;
    // With no name, whole numbers and words only label the rows.
    return own.flatMap(({ element }) => (isMeasured(element) ? { name: '', element } : []));
  });
  const others = stored.filter(({ name }) => !levels.includes(name) && !UNNAMED_INDEX.test(name));
  return [...index.filter(({ name }) => !others.some((other) => other.name === name)), ...others];
}

async function* cellsOf(file: ArrayBuffer, metadata: FileMetaData, field: Field): AsyncGenerator<Iterable<unknown>> {
  if (!('element' in field)) {
    yield Float64Array.from({ length: Number(metadata.num_rows) }, (_, row) => field.start + row * field.step);
    return;
  }
  const [chunks, columns, unit] = [[] as ColumnData[], [field.element.name], timeUnitOf(field.element)];
  await parquetRead({ file, metadata, compressors, parsers, columns, onChunk: (chunk) => chunks.push(chunk) });
  for (const { columnData } of chunks.sort((a, b) => a.rowStart - b.rowStart))
    yield unit
      ? Array.from(columnData, (count) => (count === null ? null : Number(count) / PER_MILLISECOND[unit] / DAY))
      : columnData;
}

async function tableOf(file: ArrayBuffer, source: string, options: ReadOptions): Promise<Table> {
  const metadata = parquetMetadata(file);
  const fields = fieldsOf(metadata);
  const names = fields.map(({ name }) => name);
  const rows = Number(metadata.num_rows);
  checkSize(source, rows, names.length);
  if (metadata.row_groups.reduce((size, group) => size + Number(group.total_byte_size), 0) > LIMITS.bytes)
    throw tooLarge(source, LIMITS.bytes, 'byte', 'Use a sample of it.');
  const builder = new TableBuilder(source, names, options);
  for (let row = 0; row < rows; row++) builder.startRow();
  for (const [index, field] of fields.entries()) {
    for await (const cells of cellsOf(file, metadata, field))
      for (const cell of cells) builder.add(index, cell ?? null);
    if ('element' in field && field.element.logical_type?.type === 'TIMESTAMP') builder.columns[index].hasDates = true;
    if (builder.columns[index].rows !== rows)
      throw new InputError(
        `${source} has lists or missing pages in column ${quoted(field.name)}. Write it again without that column.`,
      );
  }
  return builder.finish();
}

export async function readParquet(source: ByteSource, options: ReadOptions): Promise<Table> {
  const { buffer } = await source.whole();
  return tableOf(buffer, source.name, options).catch((error: Error) => {
    throw error instanceof InputError
      ? error
      : new InputError(`${source.name} is not a readable Parquet file: ${error.message}.`);
  });
}

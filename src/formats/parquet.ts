/** Parquet, a column at a time. */
import { type ColumnData, parquetMetadata, parquetRead, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError } from '../core/errors.ts';
import { quoted } from '../core/words.ts';
import { checkSize, LIMITS, tooLarge } from '../data/limits.ts';
import type { Table } from '../data/table.ts';
import { TableBuilder } from '../data/table-builder.ts';
import type { ReadOptions } from '../options/read.ts';
import type { ByteSource } from './bytes.ts';

/** pandas stores an index with no name as the last column, where it would be taken for the target. */
const PANDAS_INDEX = /^__index_level_\d+__$/;

async function tableOf(file: ArrayBuffer, source: string, options: ReadOptions): Promise<Table> {
  const metadata = parquetMetadata(file);
  const names = parquetSchema(metadata)
    .children.map(({ element }) => element.name)
    .filter((name) => !PANDAS_INDEX.test(name));
  const rows = Number(metadata.num_rows);
  checkSize(source, rows, names.length);
  if (metadata.row_groups.reduce((size, group) => size + Number(group.total_byte_size), 0) > LIMITS.bytes)
    throw tooLarge(source, LIMITS.bytes, 'byte', 'Use a sample of it.');
  const builder = new TableBuilder(source, names, options);
  for (let row = 0; row < rows; row++) builder.startRow();
  for (const [index, name] of names.entries()) {
    const chunks: ColumnData[] = [];
    await parquetRead({ file, metadata, compressors, columns: [name], onChunk: (chunk) => chunks.push(chunk) });
    for (const { columnData } of chunks.sort((a, b) => a.rowStart - b.rowStart))
      for (const cell of columnData) builder.add(index, cell ?? null);
    if (builder.columns[index].rows !== rows)
      throw new InputError(
        `${source} has lists or missing pages in column ${quoted(name)}. Write it again without that column.`,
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

/** Tells a file's format by its first bytes, so that names and standard input need no telling. */
import { InputError } from '../core/errors.ts';
import type { Table } from '../data/table.ts';
import type { ReadOptions } from '../options/read.ts';
import { ByteSource, type Bytes } from './bytes.ts';
import { readDelimited } from './delimited/read.ts';
import { isIdx, readIdx } from './idx.ts';
import { isJson, readJson } from './json.ts';
import { lineBatches, splitHead } from './lines.ts';
import { declaresGrid, unpivot } from './unpivot.ts';

async function readAsItIs(bytes: Bytes, name: string, options: ReadOptions): Promise<Table> {
  const source = await ByteSource.open(bytes, name);
  try {
    if (source.startsWith('PK\x03\x04')) return await (await import('./xlsx.ts')).readWorkbook(source, options);
    if (source.startsWith('\xd0\xcf\x11\xe0'))
      throw new InputError(`${name} is an old or password-protected Excel file. Save it as plain .xlsx or as CSV.`);
    if (options.sheet !== undefined) throw new InputError(`${name} is not a workbook, so --sheet does not apply.`);
    if (source.startsWith('PAR1\x15')) return await (await import('./parquet.ts')).readParquet(source, options);
    if (isIdx(source)) return await readIdx(source);
    const text = source.text(typeof bytes === 'string' ? undefined : options.encoding);
    const lines = await splitHead(lineBatches(text, name), options.header);
    return await (isJson(lines) ? readJson : readDelimited)(lines, name, options);
  } finally {
    await source.close();
  }
}

export async function readAny(bytes: Bytes, name: string, options: ReadOptions): Promise<Table> {
  const table = await readAsItIs(bytes, name, options);
  return (options.grid ?? declaresGrid(table, options)) ? unpivot(table, options) : table;
}

export async function readImages(images: Bytes, labels: Bytes, names: readonly string[]): Promise<Table> {
  const sources: ByteSource[] = [];
  try {
    for (const [index, bytes] of [images, labels].entries()) sources.push(await ByteSource.open(bytes, names[index]));
    return await readIdx(sources[0], sources[1]);
  } finally {
    for (const source of sources) await source.close();
  }
}

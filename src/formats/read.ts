/** Tells a file's format by its first bytes, so that names and standard input need no telling. */
import { InputError } from '../core/errors.ts';
import type { Table } from '../data/table.ts';
import type { ReadOptions } from '../options/read.ts';
import { ByteSource, type Bytes } from './bytes.ts';
import { readDelimited } from './delimited/read.ts';
import { refuseForeign } from './foreign.ts';
import { isIdx, readIdx } from './idx.ts';
import { isJson, readJson } from './json.ts';
import { lineBatches, splitHead } from './lines.ts';
import { declaresGrid, unpivot } from './unpivot.ts';

async function readText(source: ByteSource, options: ReadOptions): Promise<Table> {
  const { skip = 0, header = 0 } = options;
  const lines = await splitHead(lineBatches(source.text(options.encoding), source.name), Math.max(skip, header));
  // Blank in their place, the skipped lines still count in messages.
  const kept = { ...lines, head: lines.head.map((line, index) => (index < skip ? '' : line)) };
  return (isJson(kept) ? readJson : readDelimited)(kept, source.name, options);
}

const ZIP = 'PK\x03\x04';

type Reader = (source: ByteSource, options: ReadOptions) => Promise<Table>;

async function readerOf(source: ByteSource): Promise<Reader> {
  if (source.startsWith(ZIP)) return (await import('./workbook/read.ts')).readWorkbook;
  if (source.startsWith('PAR1\x15')) return (await import('./parquet.ts')).readParquet;
  if (source.startsWith('\x93NUMPY')) return (await import('./npy.ts')).readNpy;
  if (isIdx(source)) return () => readIdx(source);
  refuseForeign(source);
  return readText;
}

async function readAsItIs(bytes: Bytes, name: string, options: ReadOptions): Promise<Table> {
  const { sheet, skip = 0, header } = options;
  if (header && header <= skip)
    throw new InputError(
      `--header ${header} is among the lines of --skip ${skip}. Both count from the top of the file.`,
    );
  const source = await ByteSource.open(bytes, name);
  try {
    const reader = await readerOf(source);
    const isWorkbook = source.startsWith(ZIP);
    if (sheet !== undefined && !isWorkbook)
      throw new InputError(`${name} is not a workbook, so --sheet does not apply.`);
    if (skip > 0 && !isWorkbook && reader !== readText)
      throw new InputError(`${name} has no lines, so --skip does not apply.`);
    return await reader(source, typeof bytes === 'string' ? { ...options, encoding: undefined } : options);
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

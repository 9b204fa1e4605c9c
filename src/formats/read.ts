/** Tells a file's format by its first bytes, so that names and standard input need no telling. */

import { InputError } from '../core/errors.ts';
import type { Table } from '../data/table.ts';
import type { ReadOptions } from '../options/read.ts';
import { checkLayoutOptions, type LayoutOption } from '../options/read.ts';
import { ByteSource, type Bytes } from './bytes.ts';
import { readDelimited } from './delimited/read.ts';
import { refuseForeign } from './foreign.ts';
import { isIdx, readIdx } from './idx.ts';
import { isJson, readJson } from './json.ts';
import { lineBatches, splitHead } from './lines.ts';
import { declaresGrid, unpivot } from './unpivot.ts';

async function readText(source: ByteSource, options: ReadOptions): Promise<Table> {
  const { skip = 0, header = 0 } = options;
  checkLayoutOptions(options, `${source.name} is text and not a workbook`, ['encoding', 'skip', 'delimiter', 'header']);
  const lines = await splitHead(lineBatches(source.text(options.encoding), source.name), Math.max(skip, header));
  // Blank in their place, the skipped lines still count in messages.
  const kept = { ...lines, head: lines.head.map((line, index) => (index < skip ? '' : line)) };
  if (!isJson(kept)) return readDelimited(kept, source.name, options);
  checkLayoutOptions(options, `${source.name} is JSON`, ['encoding', 'skip', 'header']);
  return readJson(kept, source.name, options);
}

interface BinaryFormat {
  readonly name: string;
  readonly reads?: readonly LayoutOption[];
  matches(source: ByteSource): boolean;
  read(source: ByteSource, options: ReadOptions): Promise<Table>;
}

/** The readers that need a library load on first use. */
const BINARY_FORMATS: readonly BinaryFormat[] = [
  {
    name: 'a workbook',
    reads: ['sheet', 'withHidden', 'skip', 'header'],
    matches: (source) => source.startsWith('PK\x03\x04'),
    read: async (source, options) => (await import('./workbook/read.ts')).readWorkbook(source, options),
  },
  {
    name: 'a Parquet file',
    matches: (source) => source.startsWith('PAR1\x15'),
    read: async (source, options) => (await import('./parquet.ts')).readParquet(source, options),
  },
  {
    name: 'a NumPy array',
    matches: (source) => source.startsWith('\x93NUMPY'),
    read: async (source, options) => (await import('./npy.ts')).readNpy(source, options),
  },
  { name: 'an IDX file', matches: isIdx, read: (source) => readIdx(source) },
];

async function readAsItIs(bytes: Bytes, name: string, options: ReadOptions): Promise<Table> {
  const { skip = 0, header } = options;
  if (header && header <= skip)
    throw new InputError(
      `--header ${header} is among the lines of --skip ${skip}. Both count from the top of the file.`,
    );
  const source = await ByteSource.open(bytes, name);
  try {
    const format = BINARY_FORMATS.find(({ matches }) => matches(source));
    if (format) checkLayoutOptions(options, `${name} is ${format.name}`, format.reads);
    else refuseForeign(source);
    return await (format?.read ?? readText)(
      source,
      typeof bytes === 'string' ? { ...options, encoding: undefined } : options,
    );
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

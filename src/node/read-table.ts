import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseImages, parseTable, type ReadOptions } from '../api/read.ts';
import { InputError } from '../core/errors.ts';
import type { Table } from '../data/table.ts';
import { checkIsOptions } from '../options/option.ts';
import { checkLayoutOptions } from '../options/read.ts';
import { fileError, pathOf } from './file-error.ts';

async function* bytesAt(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* path === '-' ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 18 });
  } catch (error) {
    fileError('read', path)(error as NodeJS.ErrnoException);
  }
}

async function isFolder(path: string): Promise<boolean> {
  return path !== '-' && (await stat(path).catch(fileError('read', path))).isDirectory();
}

/** Nothing if the folder has neither file of the set. */
async function readImageSet(folder: string, set: 'train' | 't10k'): Promise<Table | undefined> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(fileError('read', folder));
  const files = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name);
  const wanted = [`${set}-images-idx3-ubyte`, `${set}-labels-idx1-ubyte`];
  // Some unpackers write train-images.idx3-ubyte.
  const found = wanted.map((name) =>
    files.sort().find((file) => file.replace(/\.gz$/, '').replace('.idx', '-idx') === name),
  );
  const [images, labels] = found.map((file) => file && join(folder, file));
  if (images && labels) return parseImages(bytesAt(images), bytesAt(labels), [images, labels]);
  if (images || labels) throw new InputError(`${folder} has ${found.find(Boolean)} but no ${wanted[images ? 1 : 0]}.`);
  return undefined;
}

/** Reads a file, standard input if `path` is `-`, or the training images of an IDX folder. */
export async function readTable(file: string | URL, options: ReadOptions = {}): Promise<Table> {
  const path = pathOf(file);
  checkIsOptions(options);
  if (!(await isFolder(path)))
    return parseTable(bytesAt(path), { ...options, name: path === '-' ? 'standard input' : path });
  checkLayoutOptions(options, `${path} is a folder`);
  const images = await readImageSet(path, 'train');
  if (images) return images;
  throw new InputError(
    `${path} is a folder with no train-images-idx3-ubyte in it. Name a table, or a folder of IDX files.`,
  );
}

/** The t10k images of an IDX folder. Nothing if `path` is no folder, or has none. */
export async function readTestImages(folder: string | URL): Promise<Table | undefined> {
  const path = pathOf(folder);
  return (await isFolder(path)) ? readImageSet(path, 't10k') : undefined;
}

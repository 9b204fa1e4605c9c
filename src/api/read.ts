/** Tables from bytes, in Node and in browsers. */
import type { Table } from '../data/table.ts';
import type { Bytes } from '../formats/bytes.ts';
import { checkIsOptions, checkOptions } from '../options/option.ts';
import { type ReadOptions, readOptions } from '../options/read.ts';

export type { Bytes, ReadOptions };

// A page that only predicts never fetches the readers.
const formats = () => import('../formats/read.ts');

/** Reads CSV and its kin, xlsx, Parquet, .npy, JSON, JSON Lines or IDX images, gzipped or not. `name` is for messages. */
export async function parseTable(bytes: Bytes, options: ReadOptions & { readonly name?: string } = {}): Promise<Table> {
  checkIsOptions(options);
  const { name = 'The data', ...given } = options;
  const reading = checkOptions(readOptions, given);
  return (await formats()).readAny(bytes, name, reading);
}

/** Reads an IDX file of images with its file of labels, gzipped or not. */
export async function parseImages(images: Bytes, labels: Bytes, names = ['The images', 'The labels']): Promise<Table> {
  return (await formats()).readImages(images, labels, names);
}

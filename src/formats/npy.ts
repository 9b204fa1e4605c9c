/** NumPy's .npy files. */
import { parse } from 'npyjs';
import { InputError } from '../core/errors.ts';
import { checkSize } from '../data/limits.ts';
import { positionalName } from '../data/names.ts';
import type { Table } from '../data/table.ts';
import { TableBuilder } from '../data/table-builder.ts';
import type { ReadOptions } from '../options/read.ts';
import type { ByteSource } from './bytes.ts';

function arrayIn(buffer: ArrayBuffer) {
  try {
    const { data, ...form } = parse(buffer);
    return { ...form, cells: data as unknown as ArrayLike<unknown> };
  } catch {
    return undefined;
  }
}

export async function readNpy(source: ByteSource, options: ReadOptions): Promise<Table> {
  const refusal = (problem: string) =>
    new InputError(
      `${source.name} is a NumPy array ${problem}. Save a matrix of real numbers, with a row for each example, or write CSV with pandas.DataFrame(array).to_csv('table.csv', index=False).`,
    );
  const array = arrayIn((await source.whole()).buffer);
  if (!array) throw refusal('that is damaged or big-endian, or holds records, dates or objects');
  const { cells, shape, dtype, fortranOrder } = array;
  if (dtype.startsWith('c')) throw refusal('of complex numbers');
  if (shape.length !== 1 && shape.length !== 2) throw refusal(`of ${shape.length} dimensions`);
  const [rows, width = 1] = shape;
  checkSize(source.name, rows, width);
  if (cells.length !== rows * width) throw refusal('whose length does not match its shape');
  const names = Array.from({ length: width }, (_, index) => positionalName(index));
  const builder = new TableBuilder(source.name, names, { ...options, headerless: true });
  for (let row = 0; row < rows; row++) {
    builder.startRow();
    for (let index = 0; index < width; index++)
      builder.add(index, cells[fortranOrder ? index * rows + row : row * width + index]);
  }
  return builder.finish();
}

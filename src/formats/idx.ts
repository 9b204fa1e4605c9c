/** IDX, the format of MNIST: a type, the sizes, and then the bytes. */
import { InputError } from '../core/errors.ts';
import { counted } from '../core/words.ts';
import { checkSize, LIMITS } from '../data/limits.ts';
import { type Column, Table } from '../data/table.ts';
import { asText } from '../data/views.ts';
import type { ByteSource } from './bytes.ts';

const UNSIGNED_BYTES = 8;
const BLOCK = 64;

export const isIdx = ({ head }: ByteSource): boolean => head[0] === 0 && head[1] === 0 && head[2] >= 8 && head[2] <= 14;

function readHeader(source: ByteSource, ranks: readonly number[], what: string) {
  const { name, head } = source;
  const start = 4 + 4 * head[3];
  if (!isIdx(source) || !ranks.includes(head[3]) || head.length < start)
    throw new InputError(`${name} is not an IDX file of ${what}.`);
  if (head[2] !== UNSIGNED_BYTES)
    throw new InputError(`${name} holds IDX type ${head[2]}. Only unsigned bytes (8) are read.`);
  const view = new DataView(head.buffer, head.byteOffset);
  const [count, ...sizes] = Array.from({ length: head[3] }, (_, axis) => view.getUint32(4 + 4 * axis));
  const each = sizes.reduce((product, size) => product * size, 1);
  if (count * each === 0) throw new InputError(`${name} holds no ${what}.`);
  checkSize(name, count, each);
  return { start, count, sizes, each };
}

/** Writes whole rows of `each` bytes into columns of `count`, from row `first` on. */
function turn(rows: Uint8Array, each: number, columns: Uint8Array, count: number, first: number): void {
  for (let i = 0; i < each; i++)
    for (let from = i, to = i * count + first; from < rows.length; from += each, to++) columns[to] = rows[from];
}

/** Gives the values column by column. Each block is turned while the next is being unpacked. */
async function readColumns(source: ByteSource, ranks: readonly number[], what: string) {
  const { start, count, sizes, each } = readHeader(source, ranks, what);
  const [values, block] = [new Uint8Array(count * each), new Uint8Array(Math.min(BLOCK, count) * each)];
  let read = -start;
  for await (const chunk of source.chunks(LIMITS.wholeBytes)) {
    const end = read + chunk.length;
    for (let at = Math.max(0, read); at < Math.min(end, values.length); ) {
      const begin = at - (at % block.length);
      const full = Math.min(begin + block.length, values.length);
      block.set(chunk.subarray(at - read, full - read), at - begin);
      if (end >= full) turn(block.subarray(0, full - begin), each, values, count, begin / each);
      at = full;
    }
    read = end;
  }
  if (read !== values.length)
    throw new InputError(
      `${source.name} should hold ${counted(values.length, 'byte')} of ${what}, and holds ${read}. Fetch it again.`,
    );
  return { count, sizes, each, values };
}

async function readLabels(source: ByteSource, images: number): Promise<Column> {
  const { count, values } = await readColumns(source, [1], 'labels');
  if (count !== images)
    throw new InputError(`${source.name} has ${counted(count, 'label')} for ${counted(images, 'image')}.`);
  return { kind: 'text', name: 'label', ...asText({ kind: 'number', name: 'label', values }) };
}

/** The columns are pixel1, pixel2, … in the file's order, and then label. */
export async function readIdx(images: ByteSource, labels?: ByteSource): Promise<Table> {
  const { count, sizes, each, values } = await readColumns(images, [3, 4], 'images');
  const columns = Array.from({ length: each }, (_, pixel): Column => {
    return { kind: 'number', name: `pixel${pixel + 1}`, values: values.subarray(pixel * count, (pixel + 1) * count) };
  });
  if (labels) columns.push(await readLabels(labels, count));
  const [height, width, channels = 1] = sizes;
  return new Table(images.name, count, columns, { unit: 'image', shape: { height, width, channels } });
}

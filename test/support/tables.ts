import { parseTable } from '../../src/api/read.ts';
import { prepare } from '../../src/data/prepare.ts';
import { asNumbers, asText } from '../../src/data/views.ts';

/** A table as [name, cells] pairs. */
export const contents = (table) =>
  table.columns.map((column) => [
    column.name,
    column.kind === 'number'
      ? [...asNumbers(table, column)]
      : Array.from(asText(column).codes, (code) => column.texts[code]),
  ]);

export const read = async (bytes, options = {}) => contents(await parseTable(bytes, { name: 'f', ...options }));
export const prepared = async (text, options = {}, encoding = undefined) =>
  prepare(await parseTable(text, { name: 'f' }), options, encoding);

export async function* inPieces(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

export function idx(sizes, values) {
  const head = Buffer.alloc(4 + 4 * sizes.length);
  head.set([0, 0, 8, sizes.length]);
  for (const [axis, size] of sizes.entries()) head.writeUInt32BE(size, 4 + 4 * axis);
  return Buffer.concat([head, Uint8Array.from(values)]);
}

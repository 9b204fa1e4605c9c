/** Lists of the non-zero numbers of a row or a column. An entry is a key and a value; a header says where they end. */
import {
  advance,
  bitAnd,
  blocks,
  differs,
  hold,
  type Int,
  loadInt,
  loop,
  plus,
  storeInt,
  times,
  type Value,
} from '../../wasm/code.ts';
import { features } from '../../wasm/features.ts';
import { f32 as v } from '../../wasm/lanes.ts';
import { emptyTile } from '../../wasm/tile.ts';

const ENTRY_BYTES = 8;
const WITHOUT_SIGN = 0x7fffffff;

/** With the header, and the entry that is written past the end. */
export const listBytes = (count: number): number => (count + 2) * ENTRY_BYTES;
/** As many sums as stay in registers beside the vectors that are loaded for them. */
export const listVectors = (): number => (features().wideVectors ? 12 : 6);

/** Lists the non-zero ones of `count` numbers. Their pattern is random, so this has no branch that depends on it. */
export function compress(
  list: Int,
  source: { readonly at: Int; readonly plane?: number; readonly step: number; readonly count: Int },
  keyOf: (index: Int, address: Value, offset: number) => Int,
): void {
  const [end, address] = [hold(plus(list, ENTRY_BYTES)), hold(source.at)];
  const take = (first: Int, count: number) => {
    for (let i = 0; i < count; i++) {
      const bits = hold(loadInt(address, (source.plane ?? 0) + i * source.step));
      storeInt(end, 0, keyOf(plus(first, i), address, i * source.step));
      storeInt(end, v.bytes, bits);
      advance(end, times(differs(bitAnd(bits, WITHOUT_SIGN), 0), ENTRY_BYTES));
    }
    advance(address, count * source.step);
  };
  if (typeof source.count === 'number') blocks(source.count, 4, take);
  else loop(0, source.count, 1, (index) => take(index, 1));
  storeInt(list, 0, end);
}

/** Emits a loop over a list. `body` gets the key, and the value in every lane. */
export const eachEntry = (list: Int, body: (key: Value, value: Value) => void): void =>
  loop(plus(list, ENTRY_BYTES), loadInt(list), ENTRY_BYTES, (entry) =>
    body(hold(loadInt(entry)), hold(v.loadSplat(entry, v.bytes))),
  );

/** For each offset, the sum over the list of value · the vector at `at` + key · `keyBytes` + offset. */
export function listSums(list: Int, at: Int, keyBytes: number, offsets: readonly number[]): Value[] {
  const [sums] = emptyTile(v, 1, offsets.length);
  const base = hold(at);
  eachEntry(list, (key, value) => {
    const address = hold(plus(base, times(key, keyBytes)));
    for (const [i, sum] of sums.entries()) sum.set(v.mulAdd(value, v.load(address, offsets[i]), sum));
  });
  return sums;
}

/** Kernels over a block of rows, which holds one strip for each value, with a row in each lane. */
import { variable } from '../../core/formula.ts';
import { type ActivationName, activations } from '../../network/activations.ts';
import { advance, doWhile, hold, type Kernel, kernel, less, loadInt, loop, plus, type Value } from '../../wasm/code.ts';
import { emitter } from '../../wasm/formulas.ts';
import { VECTOR_BYTES, f64 as v } from '../../wasm/lanes.ts';
import { programs } from '../../wasm/program.ts';
import { TILE_ROWS, tileVectors } from '../../wasm/tile.ts';

/** As many as one unit can sum in registers. */
export const blockRows = (): number => TILE_ROWS * tileVectors() * v.width;

/** How a kernel takes units: several that read the same values, or one alone, as a sum or as a maximum. */
export type Taking = 'together' | 'alone' | 'largest';
export const unitsTaken = (taking: Taking): number => (taking === 'together' ? TILE_ROWS : 1);

const times = <Item>(length: number, make: (index: number) => Item) => Array.from({ length }, (_, i) => make(i));

/**
 * Runs records at every pixel, over the first `bytes` of each strip. A pixel is two addresses, to read from and to
 * write to. A record is a head (the length of its entries, and where it writes) and its units' biases, then an entry
 * for each value that it reads: where that lies, and each unit's weight. So a weight of zero needs no entry.
 */
function unitKernel(taking: Taking): Kernel {
  const units = unitsTaken(taking);
  const vectors = blockRows() / v.width / units;
  const [strip, entryBytes] = [blockRows() * v.bytes, (1 + units) * v.bytes];

  function tile(record: Value, end: Value, from: Value, to: Value): void {
    const sums = times(units, () => times(vectors, () => hold(v.constant(taking === 'largest' ? -Infinity : 0))));
    loop(plus(record, entryBytes), end, entryBytes, (entry) => {
      const source = hold(plus(from, loadInt(entry)));
      const values = times(vectors, (vector) => v.load(source, vector * VECTOR_BYTES));
      const shared = units > 1 ? values.map(hold) : values;
      sums.forEach((own, unit) => {
        const weight = hold(v.loadSplat(entry, (1 + unit) * v.bytes));
        for (const [i, sum] of own.entries())
          sum.set(taking === 'largest' ? v.max(sum, shared[i]) : v.mulAdd(weight, shared[i], sum));
      });
    });
    const target = hold(plus(to, loadInt(record, 4)));
    sums.forEach((own, unit) => {
      const bias = hold(v.loadSplat(record, (1 + unit) * v.bytes));
      for (const [i, sum] of own.entries()) v.store(target, unit * strip + i * VECTOR_BYTES, v.add(sum, bias));
    });
  }

  return kernel(
    { pixels: 'i32', pixelsEnd: 'i32', records: 'i32', recordsEnd: 'i32', bytes: 'i32' },
    ({ pixels, pixelsEnd, records, recordsEnd, bytes }) =>
      loop(pixels, pixelsEnd, 8, (pixel) => {
        const [from, to, record] = [hold(loadInt(pixel)), hold(loadInt(pixel, 4)), hold(records)];
        doWhile(
          () => {
            const end = hold(plus(plus(record, entryBytes), loadInt(record)));
            loop(0, bytes, vectors * VECTOR_BYTES, (lane) =>
              tile(record, end, hold(plus(from, lane)), hold(plus(to, lane))),
            );
            record.set(end);
          },
          less(record, recordsEnd),
        );
      }),
  );
}

export const unitProgram = programs((taking: Taking) => ({ run: unitKernel(taking) }));

/** An activation takes this many numbers at a time, so that the runtime can overlap them or join them. */
export const ACTIVATION_WIDTH = 4;

/** Replaces the sums from `at` to `end` by their activations. */
export const activationKernel = (name: ActivationName): Kernel =>
  kernel({ at: 'i32', end: 'i32' }, ({ at, end }) => {
    const value = activations[name](variable('x'));
    const offsets = times(ACTIVATION_WIDTH / v.width, (vector) => vector * VECTOR_BYTES);
    doWhile(
      () => {
        const results = offsets.map((offset) => emitter(v, { x: v.load(at, offset) })(value));
        for (const [i, result] of results.entries()) v.store(at, offsets[i], result);
        advance(at, ACTIVATION_WIDTH * v.bytes);
      },
      less(at, end),
    );
  });

export const activationProgram = programs((name: ActivationName) => ({ run: activationKernel(name) }));

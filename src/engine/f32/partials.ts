import { differs, hold, type Int, loop, minus, plus, quotient, times, type Value, when } from '../../wasm/code.ts';
import { VECTOR_BYTES, f32 as v } from '../../wasm/lanes.ts';
import { emptyTile } from '../../wasm/tile.ts';
import { eachBlock } from './products.ts';
import type { GradientUse, RowRange, Share, Site, Weights } from './stage.ts';
import { clear } from './tensor.ts';

/** Emits code that only the first share runs. */
export const inFirstShare = ({ part }: Share, body: () => void): void => when(minus(1, differs(part, 0)), body);

export const addTo = (at: Int, offset: Int, value: Value): void =>
  v.store(at, offset, v.add(v.load(at, offset), value));

/**
 * A gradient that is added up during the backward pass, for layers with few weights. Each grain of rows has a sum of
 * its own, so the order of additions does not depend on which thread took which rows.
 */
export function planPartials({ plan, capacity, grain }: Site, weights: Weights) {
  const step = weights.planeBytes;
  const first = plan.reserve(Math.ceil(capacity / grain), step);
  return {
    /** Emits a loop over rows. `body` adds the row's gradient to the sums at `partial`. */
    eachRow({ from, to }: RowRange, body: (row: Value, partial: Value) => void): void {
      loop(from, to, 1, (row) => {
        const index = hold(quotient(row, grain));
        const partial = hold(plus(times(index, step), first));
        when(minus(1, differs(times(index, grain), row)), () => clear(partial, weights.bytes));
        body(row, partial);
      });
    },
    gradient: (share: Share, use: GradientUse): void =>
      inFirstShare(share, () => {
        const end = hold(times(quotient(plus(share.rows, grain - 1), grain), step));
        eachBlock(weights.bytes / v.bytes, 4, (offset, { length }) => {
          const [sums] = emptyTile(v, 1, length);
          loop(offset, end, step, (at) => {
            for (const [i, sum] of sums.entries()) sum.set(v.add(sum, v.load(at, first + i * VECTOR_BYTES)));
          });
          use(plus(offset, weights.at), sums);
        });
      }),
  };
}

/**
 * Momentum for a dense layer that learns from one sparse row at a time. Such a step is bound by the traffic of weights,
 * so an input's weights are read and written once, when the input is next non-zero, and brought up to date then.
 * Until that, with u = kept · stored velocity + factor · the deltas of its last step,
 * its true velocities are fade · u and its true weights are the stored ones + drift · u.
 */
import { hold, type Int, less, loadInt, loop, plus, storeInt, times, type Value, when } from '../../wasm/code.ts';
import { f32 as v } from '../../wasm/lanes.ts';
import { eachEntry } from './lists.ts';
import { eachBlock, type Product, rowAt } from './products.ts';
import { PLANES, type Share, type Site, type Weights } from './stage.ts';
import { eachVector } from './tensor.ts';
import { planesAt } from './update.ts';

/** The deltas of so many steps are remembered. Then all weights are brought up to date. */
const HISTORY = 128;

/** Makes 0 of what is on its way to being a subnormal number, since those are slow. */
function flushed(value: Value): Value {
  const held = hold(value);
  return v.and(held, v.greater(v.abs(held), v.constant(1e-24)));
}

/** `live` lists the row's non-zero inputs. */
export function planLazyMomentum({ plan }: Site, momentum: number, weights: Weights, sums: Product, live: number) {
  const { depth, columns, right, result } = sums;
  const [kept, factor, source, fade, drift] = [0, 0, 0, 0, 0].map(() => plan.reserve(depth + v.width, v.bytes));
  // The first row stays 0, for the inputs that are up to date.
  const history = plan.reserve(HISTORY + 1, right.rowStep);
  const newest = plan.reserve(1);
  const rowBytes = columns * v.bytes;
  const read = (array: number, i: Int) => hold(v.loadSplat(times(i, v.bytes), array));

  function note(i: Int, deltas: Int, values: [kept: Value, factor: Value, fade: Value]): void {
    const at = hold(times(i, v.bytes));
    storeInt(at, source, deltas);
    for (const [k, array] of [kept, factor, fade, drift].entries())
      v.storeLane(at, array, values[k] ?? v.constant(0), 0);
  }

  /** Stores an input's true weights, and what `velocityOf` makes of u. With `value`, adds its part to the sums. */
  function catchUp(i: Int, masked: boolean, velocityOf: (u: Value) => Value, value?: Value): void {
    const [keptNow, factorNow, driftNow] = [kept, factor, drift].map((array) => read(array, i));
    const [row, deltas] = [hold(rowAt(right, i)), hold(loadInt(times(i, v.bytes), source))];
    eachBlock(columns, 2, (offset, offsets) => {
      const { load, store, mask } = planesAt(weights, masked, plus(row, offset));
      const at = hold(plus(deltas, offset));
      const results = offsets.map((step, k) => {
        const u = hold(v.mulAdd(keptNow, load(PLANES.state, k), mask(k, v.mul(factorNow, v.load(at, history + step)))));
        const weight = hold(v.mulAdd(driftNow, u, load(PLANES.weight, k)));
        return { u, weight, sum: value && hold(v.mulAdd(value, weight, v.load(offset, result.at + step))) };
      });
      for (const [k, { weight }] of results.entries()) store(PLANES.weight, k, weight);
      for (const [k, { u }] of results.entries()) store(PLANES.state, k, velocityOf(u));
      for (const [k, { sum }] of results.entries()) if (sum) v.store(offset, result.at + offsets[k], sum);
    });
  }

  function settle(masked: boolean): void {
    loop(0, depth, 1, (i) => {
      const fadeNow = read(fade, i);
      catchUp(i, masked, (u) => flushed(v.mul(fadeNow, u)));
      note(i, 0, [v.constant(1), v.constant(0), v.constant(1)]);
    });
    storeInt(newest, 0, 0);
  }

  return {
    settle,
    /** Makes the sums. `learn` must follow. */
    multiply(masked: boolean): void {
      eachVector(result.at, rowBytes, (at) => v.store(at, 0, v.constant(0)));
      eachEntry(live, (i, value) => catchUp(i, masked, (u) => u, value));
    },
    learn(deltas: number, { rate, scale }: Share, masked: boolean): void {
      const slot = hold(plus(loadInt(newest), right.rowStep));
      storeInt(newest, 0, slot);
      eachVector(0, rowBytes, (at) => v.store(plus(slot, at), history, v.load(at, deltas)));
      // The fade starts one step back, since all fade together below.
      eachEntry(live, (i, value) =>
        note(i, slot, [
          v.mul(read(fade, i), v.constant(momentum)),
          v.mul(value, v.splat(scale)),
          v.constant(1 / momentum),
        ]),
      );
      eachVector(0, depth * v.bytes, (at) => {
        const faded = hold(flushed(v.mul(v.load(at, fade), v.constant(momentum))));
        v.store(at, fade, faded);
        v.store(at, drift, v.sub(v.load(at, drift), v.mul(v.splat(rate), faded)));
      });
      when(less((HISTORY - 1) * right.rowStep, slot), () => settle(masked));
    },
  };
}

/**
 * A dense layer whose inputs are mostly one number c other than 0, as centred pixels are. The tensor holds s = x - c,
 * which is sparse, and c adds one term to each unit: Σ wᵢxᵢ = Σ wᵢsᵢ + c · Σ wᵢ. The 1 that feeds the biases is held
 * in the same way.
 */
import { hold, type Int, loop, plus, times, type Value } from '../../wasm/code.ts';
import { f32 as v } from '../../wasm/lanes.ts';
import { emptyTile } from '../../wasm/tile.ts';
import { eachEntry, listVectors } from './lists.ts';
import { addTo } from './partials.ts';
import { eachBlock, type Matrix, type Product, rowAt } from './products.ts';
import { PLANES, type RowRange, type Share, type Site, type Weights } from './stage.ts';
import { eachRow, eachVector } from './tensor.ts';
import { GRADIENT_FLOOR, planesAt } from './update.ts';

/** Stores at `target` the sum of each column, times `factor`. */
export function sumColumns(matrix: Matrix, rows: Int, columns: number, factor: number, target: Int): void {
  eachBlock(columns, listVectors(), (column, offsets) => {
    const [totals] = emptyTile(v, 1, offsets.length);
    loop(column, times(rows, matrix.rowStep), matrix.rowStep, (at) => {
      for (const [k, total] of totals.entries()) total.set(v.add(total, v.load(at, matrix.at + offsets[k])));
    });
    for (const [k, total] of totals.entries())
      v.store(plus(target, column), offsets[k], v.mul(total, v.constant(factor)));
  });
}

/** Adds the background's term to the sums of these rows. */
export function addBackground(rows: RowRange, { right, result, depth, columns }: Product, background: number): void {
  sumColumns(right, depth, columns, background, rows.scratch);
  eachRow(rows, (row) => {
    const sums = hold(rowAt(result, row));
    eachVector(0, columns * v.bytes, (at) => addTo(sums, at, v.load(rows.scratch, at)));
  });
}

/**
 * For momentum steps on one row at a time. The background moves all free weights of a unit alike, so that `shift` is
 * kept apart from them until `settle`, and their `total` takes steps of its own. `live` lists the row's non-zero s.
 */
export function planBackgroundSteps(
  { plan }: Site,
  { background, momentum }: { background: number; momentum: number },
  weights: Weights,
  { right, result, depth, columns }: Product,
  live: number,
) {
  const perUnit = () => plan.reserve(1, right.rowStep);
  // Each is a value and its velocity, like the planes of the weights.
  const planes = momentum === 0 ? [PLANES.weight] : [PLANES.weight, PLANES.state];
  const [shift, total] = [planes.map(perUnit), planes.map(perUnit)];
  /** Over a unit's free weights: their number, and the sum of the row's s. */
  const [count, seen] = [perUnit(), perUnit()];
  const eachUnits = (body: (at: Value) => void) => eachVector(0, columns * v.bytes, body);
  const c = v.constant(background);

  function sumInputs(masked: boolean): void {
    if (!masked) {
      const sum = hold(v.constant(0));
      eachEntry(live, (_, value) => sum.set(v.add(sum, value)));
      eachUnits((at) => v.store(at, seen, sum));
      return;
    }
    eachBlock(columns, listVectors(), (column, offsets) => {
      const [sums] = emptyTile(v, 1, offsets.length);
      eachEntry(live, (i, value) => {
        const { mask } = planesAt(weights, masked, plus(rowAt(right, i), column));
        for (const [k, sum] of sums.entries()) sum.set(v.add(sum, mask(k, value)));
      });
      for (const [k, sum] of sums.entries()) v.store(column, seen + offsets[k], sum);
    });
  }

  function step(at: Value, [value, velocity]: number[], gradient: Value, rate: Value): void {
    const move = hold(momentum === 0 ? gradient : v.mulAdd(v.constant(momentum), v.load(at, velocity), gradient));
    if (momentum !== 0) v.store(at, velocity, move);
    v.store(at, value, v.sub(v.load(at, value), v.mul(v.splat(rate), move)));
  }

  return {
    /** Completes the row's sums. `learn` must follow. */
    add(masked: boolean): void {
      sumInputs(masked);
      eachUnits((at) =>
        addTo(at, result.at, v.mulAdd(v.load(at, shift[0]), v.load(at, seen), v.mul(c, v.load(at, total[0])))),
      );
    },
    learn(deltas: number, { rate, scale }: Share): void {
      eachUnits((at) => {
        const delta = hold(v.mulAdd(v.load(at, deltas), v.splat(scale), v.constant(GRADIENT_FLOOR)));
        step(at, shift, v.mul(c, delta), rate);
        step(at, total, v.mul(v.mulAdd(c, v.load(at, count), v.load(at, seen)), delta), rate);
      });
    },
    /** Hands the shifts to the weights, and takes the totals afresh. */
    settle(masked: boolean): void {
      for (const sums of [count, ...total]) eachUnits((at) => v.store(at, sums, v.constant(0)));
      loop(0, depth, 1, (i) =>
        eachUnits((at) => {
          const { load, store, mask } = planesAt(weights, masked, plus(rowAt(right, i), at));
          addTo(at, count, mask(0, v.constant(1)));
          for (const [k, plane] of planes.entries()) {
            const settled = hold(v.add(load(plane, 0), mask(0, v.load(at, shift[k]))));
            store(plane, 0, settled);
            addTo(at, total[k], settled);
          }
        }),
      );
      for (const shifts of shift) eachUnits((at) => v.store(at, shifts, v.constant(0)));
    },
  };
}

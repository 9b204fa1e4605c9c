/** A dense layer. Its weights lie input by input, so an input of 0 skips a whole row. The biases are the last row. */
import { roundUp } from '../../core/arrays.ts';
import type { DenseLayer, PlacedLayer } from '../../network/network.ts';
import {
  differs,
  hold,
  type Int,
  less,
  loop,
  minus,
  plus,
  quotient,
  smaller,
  times,
  type Value,
  when,
} from '../../wasm/code.ts';
import { f32 as v } from '../../wasm/lanes.ts';
import { productTile, TILE_ROWS, tileVectors } from '../../wasm/tile.ts';
import { addBackground, sumColumns } from './background.ts';
import { compress, listBytes, listSums, listVectors } from './lists.ts';
import { eachBlock, type Product, planProduct, rowAt, transposeRows } from './products.ts';
import { planWeights, type RowRange, type Share, type Site, type Stage } from './stage.ts';
import { activate, eachRow, eachVector, rowOffset, strideFor, type Tensor, trim } from './tensor.ts';

/** With fewer columns than this in a product, making lists costs more than they save. */
export const LISTS_PAY_FROM = 64;
/** Gradients are taken for so many inputs at a time, which share each block of the deltas while it is in the cache. */
const BAND_INPUTS = { lists: 16, tiles: 64 };

/** What the batch form and the one-row form have in common. */
export function planDense(site: Site, placed: PlacedLayer<DenseLayer>, input: Tensor, output: Tensor) {
  const { units, fanIn } = placed;
  const rowStep = strideFor(units);
  const bytes = roundUp(fanIn + 1, TILE_ROWS) * rowStep;
  const offsetOf = (unit: number, i: number) => i * rowStep + unit * v.bytes;
  const weights = planWeights(site, { placed, bytes, hasHoles: false, offsetOf });
  const sums: Product = {
    left: { at: input.values, rowStep: input.rowBytes },
    right: { at: weights.at, rowStep },
    result: { at: output.values + output.origin, rowStep: output.rowBytes },
    depth: fanIn + 1,
    columns: units,
    finish: (sum) => sum,
  };
  const one = v.constant(1 - (input.background ?? 0));
  if (input.background) site.needScratch(rowStep);
  return {
    weights,
    sums,
    deltas: { at: output.deltas + output.origin, rowStep: output.rowBytes },
    /** Emits the forward pass round `multiply`, which makes the sums. */
    forward(rows: RowRange, multiply: () => void) {
      eachRow(rows, (row) => v.storeLane(rowOffset(input, row), input.values + input.bytes, one, 0));
      multiply();
      eachRow(rows, (row) => {
        const start = hold(plus(rowOffset(output, row), output.origin));
        eachVector(start, units * v.bytes, (at) =>
          activate(output, at, placed.layer.activation, v.load(at, output.values)),
        );
        trim(output, start, units);
      });
    },
  };
}

export function denseStage(site: Site, placed: PlacedLayer<DenseLayer>, input: Tensor, output: Tensor): Stage {
  const { units, fanIn } = placed;
  const { plan, capacity } = site;
  const { weights, sums, deltas, forward } = planDense(site, placed, input, output);
  const flipped = {
    at: plan.reserve(input.learns ? roundUp(units, v.width) : 0, strideFor(fanIn + 1)),
    rowStep: strideFor(fanIn + 1),
  };
  const listsInputs = input.sparse && units >= LISTS_PAY_FROM;
  const listsDeltas = output.sparse && fanIn >= LISTS_PAY_FROM;
  const { background } = input;
  const band = BAND_INPUTS[listsInputs ? 'lists' : 'tiles'];
  const listRoom = roundUp(BAND_INPUTS.lists * listBytes(capacity), 64);
  site.needScratch(listRoom + (background ? sums.right.rowStep : 0));

  const multiply = planProduct(site, sums, listsInputs);
  const result = { at: input.deltas, rowStep: input.rowBytes };
  const backward = { left: deltas, right: flipped, result, depth: units, columns: fanIn, finish: v.mul };

  /** The inputs of a share, in whole tiles. */
  function inputsOf({ part, parts }: Share): Int[] {
    const tiles = Math.ceil(fanIn / TILE_ROWS);
    return [part, plus(part, 1)].map((edge) => hold(times(quotient(times(edge, tiles), parts), TILE_ROWS)));
  }

  return {
    output,
    weights,
    forward: (rows) =>
      forward(rows, () => {
        multiply(rows);
        if (background) addBackground(rows, sums, background);
      }),
    backward: input.learns ? planProduct(site, backward, listsDeltas) : undefined,
    gradient(share, use) {
      const { rows, scratch } = share;
      const [from, to] = inputsOf(share);
      const column = (i: Int) => plus(times(i, v.bytes), input.values);
      const byTiles = (start: Int, stop: Int, height: number, most: number) =>
        eachBlock(units, most, (offset, { length: vectors }) =>
          loop(start, stop, height, (first) => {
            const a = { at: column(first), rowStep: v.bytes, depthStep: input.rowBytes };
            const b = { at: plus(offset, deltas.at), depthStep: deltas.rowStep };
            const tile = productTile(v, { rows: height, vectors, depth: rows, a, b });
            for (const [i, gradients] of tile.entries())
              use(plus(rowAt(sums.right, plus(first, i)), offset), gradients);
          }),
        );
      // The background's part of the gradient is the same for every input.
      const common = hold(plus(scratch, listRoom));
      if (background) sumColumns(deltas, rows, units, background, common);
      const byLists = (start: Value, stop: Value) => {
        const listOf = (i: Int) => hold(plus(scratch, times(minus(i, start), listBytes(capacity))));
        loop(start, stop, 1, (i) =>
          compress(listOf(i), { at: column(i), step: input.rowBytes, count: rows }, (row) =>
            times(row, deltas.rowStep),
          ),
        );
        eachBlock(units, listVectors(), (offset, offsets) =>
          loop(start, stop, 1, (i) => {
            const own = listSums(listOf(i), plus(offset, deltas.at), 1, offsets);
            const whole = (sum: Value, k: number) => hold(v.add(sum, v.load(plus(common, offset), offsets[k])));
            use(plus(rowAt(sums.right, i), offset), background ? own.map(whole) : own);
          }),
        );
      };
      // The last share ends with the inputs that fill no tile, and the biases.
      const whole = fanIn - (fanIn % TILE_ROWS);
      const isLast = minus(1, differs(plus(share.part, 1), share.parts));
      const end = hold(to);
      when(less(whole, end), () => end.set(whole));
      const inBands = (body: (start: Value, stop: Value) => void) =>
        loop(from, end, band, (start) => body(start, hold(smaller(plus(start, band), end))));
      if (listsInputs) {
        when(isLast, () => end.set(fanIn + 1));
        inBands(byLists);
      } else {
        inBands((start, stop) => byTiles(start, stop, TILE_ROWS, tileVectors()));
        when(isLast, () => byTiles(whole, fanIn + 1, 1, listVectors()));
      }
    },
    refresh(share) {
      const [from, to] = inputsOf(share);
      if (input.learns) transposeRows(sums.right, flipped, from, to, units);
    },
  };
}

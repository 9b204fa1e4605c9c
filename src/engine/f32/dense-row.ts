/** A dense layer for batches of one row. Where the rule allows, it touches only the weights of non-zero inputs. */
import type { DenseLayer, PlacedLayer } from '../../network/network.ts';
import { hold, type Int, loop, plus, times, type Value, when } from '../../wasm/code.ts';
import { f32 as v } from '../../wasm/lanes.ts';
import { laneSum } from '../../wasm/quads.ts';
import { emptyTile } from '../../wasm/tile.ts';
import { addBackground, planBackgroundSteps } from './background.ts';
import { planDense } from './dense.ts';
import { planLazyMomentum } from './lazy-momentum.ts';
import { compress, eachEntry, listBytes } from './lists.ts';
import { eachBlock, listRows, rowAt, sparseProduct } from './products.ts';
import type { GradientUse, Site, Stage } from './stage.ts';
import type { Tensor } from './tensor.ts';
import { updating } from './update.ts';

export function denseRowStage(site: Site, placed: PlacedLayer<DenseLayer>, input: Tensor, output: Tensor): Stage {
  const { units, fanIn } = placed;
  const { weights, sums, deltas, forward } = planDense(site, placed, input, output);
  const { momentum } = site.design.rule;
  const skips = input.sparse && momentum !== undefined;
  const live = site.plan.reserve(site.capacity, listBytes(sums.depth));
  const lazy = skips && momentum !== 0 ? planLazyMomentum(site, momentum, weights, sums, live) : undefined;
  const { background = 0 } = input;
  const common =
    skips && background ? planBackgroundSteps(site, { background, momentum }, weights, sums, live) : undefined;
  site.needScratch(listBytes(fanIn));

  /** An input's weights times the deltas, in every lane. */
  function dot(i: Int): Value {
    const [totals] = emptyTile(v, 1, 4);
    const row = hold(rowAt(sums.right, i));
    eachBlock(units, totals.length, (offset, offsets) => {
      const at = hold(plus(row, offset));
      for (const [k, step] of offsets.entries())
        totals[k].set(v.mulAdd(v.load(at, step), v.load(offset, deltas.at + step), totals[k]));
    });
    return laneSum(hold(v.add(v.add(totals[0], totals[1]), v.add(totals[2], totals[3]))));
  }

  /** The gradient of an input's weights. */
  const ofInput = (use: GradientUse) => (i: Value, value: Value) => {
    const row = hold(rowAt(sums.right, i));
    eachBlock(units, 4, (offset, offsets) => {
      const gradients = offsets.map((step) => hold(v.mul(value, v.load(offset, deltas.at + step))));
      use(plus(row, offset), gradients);
    });
  };

  const learn: Stage['learn'] = (share, masked) => {
    if (lazy) lazy.learn(deltas.at, share, masked);
    else eachEntry(live, ofInput(updating(site.design.rule, weights, masked, share)));
    common?.learn(deltas.at, share);
  };

  return {
    output,
    weights,
    settle(masked) {
      lazy?.settle(masked);
      common?.settle(masked);
    },
    learn: skips ? learn : undefined,
    forward: (rows, masked) =>
      forward(rows, () => {
        const left = listRows(rows, { at: live, rowStep: listBytes(sums.depth) }, sums.left, sums.depth);
        const product = () => sparseProduct(rows, { ...sums, left });
        const training = () => {
          if (lazy) lazy.multiply(masked);
          else product();
          common?.add(masked);
        };
        const scoring = () => {
          product();
          if (common) addBackground(rows, sums, background);
        };
        // Scoring comes after `settle`, so only training finds weights that lag.
        if (lazy || common) when(rows.training, training, scoring);
        else product();
      }),
    backward({ scratch }) {
      if (!input.learns) return;
      // Where a sparse input has a slope it is not 0, so these weights are up to date.
      compress(scratch, { at: input.deltas, step: v.bytes, count: fanIn }, (i) => i);
      eachEntry(scratch, (i, slope) => v.storeLane(times(i, v.bytes), input.deltas, v.mul(slope, dot(i)), 0));
    },
    gradient(_, use) {
      const inputAt = (i: Int) => hold(v.add(v.loadSplat(times(i, v.bytes), input.values), v.constant(background)));
      if (skips && !common) eachEntry(live, ofInput(use));
      else loop(0, sums.depth, 1, (i) => ofInput(use)(i, inputAt(i)));
    },
  };
}

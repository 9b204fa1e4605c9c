/** One row in one call. The lanes hold neighbouring units, and the code is generated for the model at hand. */
import { roundUp } from '../../core/arrays.ts';
import { type Decoder, decoderOf } from '../../data/decode.ts';
import { type Lowered, lower, type Predictive } from '../../model/lower.ts';
import type { ActivationName } from '../../network/activations.ts';
import { isDense, type KernelStage, type ProductStage, type Stage, type WindowStage } from '../../network/stages.ts';
import { advance, call, hold, type Kernel, kernel, loop, plus, times } from '../../wasm/code.ts';
import { VECTOR_BYTES, f64 as v } from '../../wasm/lanes.ts';
import { compile } from '../../wasm/program.ts';
import { productTile } from '../../wasm/tile.ts';
import { POINTS_AT_ONCE, unitsKernel } from '../kernel/kernels.ts';
import { planKernelUnits, planProducts, productKernel } from './basis.ts';
import { predictColumns } from './columns.ts';
import { eachFeature, planFeatures } from './features.ts';
import { ACTIVATION_WIDTH, activationKernel } from './kernels.ts';
import { Layout } from './layout.ts';

export interface RowPredictor {
  /** The row's raw values go here. */
  readonly raw: Float64Array;
  /** Gives its targets or class probabilities, in an array that the next call may overwrite. */
  run(): Float64Array;
}

/** The most units whose sums fit in registers. */
const PANEL_UNITS = 16;

/** Lays out a dense stage in panels of units, each with a line of weights for every input and then one of biases. */
function planPanels(layout: Layout, { units, window }: WindowStage, width: number) {
  const lines = window.length + 1;
  const panels = Math.ceil(units.length / width);
  return layout.table(panels * lines * width, (numbers) =>
    units.forEach(({ weights, bias }, unit) => {
      const top = Math.floor(unit / width) * lines * width + (unit % width);
      for (let i = 0; i < weights.length; i++) numbers[top + i * width] = weights[i];
      numbers[top + weights.length * width] = bias;
    }),
  );
}

/** The sums of a dense stage, for panels of `width` units. */
const panelKernel = (width: number): Kernel =>
  kernel(
    { at: 'i32', end: 'i32', inputs: 'i32', depth: 'i32', outputs: 'i32' },
    ({ at, end, inputs, depth, outputs }) => {
      const line = width * v.bytes;
      loop(at, end, times(plus(depth, 1), line), (panel) => {
        const a = { at: inputs, rowStep: 0, depthStep: v.bytes };
        const [sums] = productTile(v, {
          rows: 1,
          vectors: width / v.width,
          depth,
          a,
          b: { at: panel, depthStep: line },
        });
        const biases = hold(plus(panel, times(depth, line)));
        const results = sums.map((sum, i) => hold(v.add(sum, v.load(biases, i * VECTOR_BYTES))));
        for (const [i, result] of results.entries()) v.store(outputs, i * VECTOR_BYTES, result);
        advance(outputs, line);
      });
    },
  );

function once<Key>(make: (key: Key) => Kernel): (key: Key) => Kernel {
  const made = new Map<Key, Kernel>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as Kernel);
}

function denseRow(
  { inputs: columns, features, members, decode: { length: width } }: Lowered,
  decode: Decoder,
): RowPredictor {
  const layout = new Layout();
  const [raw, means] = [layout.reserve(columns), layout.reserve(width)];
  const inputs = layout.reserve(features.length + 1);
  const [panelsOf, activationOf] = [once(panelKernel), once<ActivationName>(activationKernel)];

  const [unitsOf, products] = [once(unitsKernel), once<void>(productKernel)];

  function emitBasis(values: number, stage: KernelStage | ProductStage): number {
    const room = roundUp(stage.size + 1, POINTS_AT_ONCE);
    const site = { inputs: values, outputs: layout.reserve(room), strip: v.bytes };
    if (stage.kind === 'kernel') {
      const { at, end } = planKernelUnits(layout, stage, site);
      call(unitsOf(stage.profile), at, end, site.outputs, 0, 1, 0, stage.size * v.bytes);
    } else {
      const { at, end, termBytes } = planProducts(layout, stage, site);
      call(products(), at, end, termBytes, site.outputs, v.bytes, v.bytes);
    }
    return site.outputs;
  }

  function emitStage(values: number, stage: Stage): number {
    if (stage.kind === 'kernel' || stage.kind === 'product') return emitBasis(values, stage);
    const padded = roundUp(stage.size, ACTIVATION_WIDTH);
    const panel = roundUp(padded / Math.ceil(padded / PANEL_UNITS), ACTIVATION_WIDTH);
    const { at, end } = planPanels(layout, stage, panel);
    const outputs = layout.reserve(roundUp(padded, panel));
    call(panelsOf(panel), at, end, values, stage.window.length, outputs);
    if (stage.activation !== 'linear') call(activationOf(stage.activation), outputs, outputs + padded * v.bytes);
    return outputs;
  }

  const program = compile({
    run: kernel({}, () => {
      for (const table of planFeatures(layout, features, raw, inputs, v.bytes))
        eachFeature(table, (from, to, compute) => v.storeLane(to, 0, compute(v.loadSplat(from)), 0));
      const results = members.map((stages) => stages.reduce(emitStage, inputs));
      loop(0, width * v.bytes, VECTOR_BYTES, (offset) => {
        const total = results.map((at) => v.load(offset, at)).reduce((sum, outputs) => v.add(sum, outputs));
        v.store(offset, means, v.div(total, v.constant(members.length)));
      });
    }),
  });
  const memory = layout.build();
  const { run } = program(memory);
  const outputs = new Float64Array(memory.buffer, means, width);
  return {
    raw: new Float64Array(memory.buffer, raw, columns),
    run() {
      run();
      return decode(outputs, outputs);
    },
  };
}

/** It adds in the same order as `predictColumns`, so the two agree to the last bit. */
export function rowPredictor(model: Predictive): RowPredictor {
  const lowered = lower(model);
  const isFlat = (stage: Stage) => !('window' in stage) || isDense(stage);
  if (lowered.members.every((stages) => stages.every(isFlat))) return denseRow(lowered, decoderOf(model.encoding));
  const predict = predictColumns(model);
  const raw = new Float64Array(model.encoding.inputs.length);
  const columns = Array.from(raw, (_, input) => raw.subarray(input, input + 1));
  return { raw, run: () => predict(columns, 1) };
}

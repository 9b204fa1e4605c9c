/** Rows on their way into the network and results on their way out, and the stages at both ends of a network. */
import { outputCount, sizeOf } from '../../network/network.ts';
import { hold, type Int, loop, minus, plus, times, type Value, when } from '../../wasm/code.ts';
import { emitter, reduceOutputs } from '../../wasm/formulas.ts';
import { f32 as v } from '../../wasm/lanes.ts';
import { gather, integers } from '../../wasm/quads.ts';
import type { RowRange, Site, Stage } from './stage.ts';
import { eachRow, eachVector, rowOffset, type Tensor, trim } from './tensor.ts';

/** Enough to make a change of rows rare, and little enough to leave the weights in the cache. */
const WINDOW_BYTES = 2 ** 17;

/** The data stays in JavaScript, and comes in a window of rows at a time. Each array here has one slot to a row. */
export function planWindow({ plan, design, capacity }: Site) {
  const [inputs, outputs] = [sizeOf(design.network.input), outputCount(design.network)];
  const slots = capacity * Math.ceil(WINDOW_BYTES / (capacity * (inputs + outputs) * v.bytes));
  const reserve = (width: number) => plan.reserve((slots + v.width) * width, v.bytes);
  const [x, y, errorScales, results] = [inputs, outputs, outputs, outputs].map(reserve);
  const [weights, seeds, losses] = [1, 1, 1].map(reserve);
  return { slots, inputs, outputs, x, y, errorScales, results, weights, seeds, losses };
}
export type Window = ReturnType<typeof planWindow>;

export function inputStage(window: Window, output: Tensor): Stage {
  const { height, width, channels } = output.shape;
  // Without padding, all lines are one.
  const [lines, length] = output.origin === 0 ? [1, window.inputs] : [height, width * channels];
  return {
    output,
    forward: (rows) =>
      eachRow(rows, (row) =>
        loop(0, lines, 1, (line) => {
          const source = times(plus(times(plus(rows.slot, row), lines), line), length * v.bytes);
          const target = hold(plus(rowOffset(output, row), plus(times(line, output.lineBytes), output.origin)));
          const distance = hold(minus(source, target));
          eachVector(target, length * v.bytes, (at) => {
            const values = v.load(plus(at, distance), window.x);
            v.store(at, output.values, output.background ? v.sub(values, v.constant(output.background)) : values);
          });
          trim(output, target, length);
        }),
      ),
  };
}

/** Scales a tensor in place. What it drops depends on the row's seed and on `salt` alone. */
export function dropoutStage(window: Window, tensor: Tensor, rate: number, salt: number): Stage {
  const mix = (bits: Value, factor: number) =>
    hold(integers.mul(integers.xor(bits, v.shiftRight(bits, 16)), integers.splat(factor | 0)));
  const drop = (rows: RowRange, row: Value) => {
    const seed = v.loadSplat(times(plus(rows.slot, row), v.bytes), window.seeds);
    const lanes = [0, 1, 2, 3].map((lane) => Math.imul(4 * salt + lane, 0x9e3779b9) >>> 1) as [number];
    // MurmurHash3's finaliser starts a congruential generator in each lane.
    const state = mix(mix(hold(integers.add(seed, integers.constants(...lanes))), 0x85ebca6b), 0xc2b2ae35);
    const threshold = hold(integers.splat(Math.floor((rate - 0.5) * 2 ** 32)));
    eachVector(rowOffset(tensor, row), tensor.bytes, (at) => {
      state.set(integers.add(integers.mul(state, integers.constants(1664525)), integers.constants(1013904223)));
      const kept = integers.greater(state, threshold);
      const factor = hold(v.and(kept, v.constant(1 / (1 - rate))));
      for (const plane of tensor.learns ? [tensor.values, tensor.deltas] : [tensor.values])
        v.store(at, plane, v.mul(v.load(at, plane), factor));
    });
  };
  return { output: tensor, forward: (rows) => when(rows.training, () => eachRow(rows, (row) => drop(rows, row))) };
}

/** Has a row in each lane. */
export function lossStage({ design: { loss } }: Site, window: Window, input: Tensor): Stage {
  const slotBytes = window.outputs * v.bytes;
  function eachFour(rows: RowRange, use: (four: ReturnType<typeof fourRows>) => void): void {
    loop(rows.from, rows.to, v.width, (row) => use(fourRows(rows, row)));
  }
  function fourRows(rows: RowRange, row: Value) {
    const slot = hold(plus(rows.slot, row));
    const constants = { smoothing: v.splat(rows.smoothing) };
    const inTensor = (output: Int) => hold(plus(rowOffset(input, row), times(output, v.bytes)));
    const inWindow = (output: Int) => hold(plus(times(slot, slotBytes), times(output, v.bytes)));
    const variablesAt = (output: Int) => ({
      ...constants,
      output: gather(inTensor(output), input.values, input.rowBytes),
      target: gather(inWindow(output), window.y, slotBytes),
      errorScale: gather(inWindow(output), window.errorScales, slotBytes),
    });
    return { slotOffset: times(slot, v.bytes), constants, inTensor, inWindow, variablesAt };
  }
  function scatter(at: Value, offset: number, step: number, value: Value): void {
    const held = hold(value);
    for (let lane = 0; lane < v.width; lane++) v.storeLane(at, offset + lane * step, held, lane);
  }
  return {
    output: input,
    forward: (rows) =>
      eachFour(rows, ({ slotOffset, constants, inWindow, variablesAt }) => {
        const reduced = reduceOutputs(v, [loss.value], window.outputs, variablesAt);
        v.store(slotOffset, window.losses, emitter(v, constants, reduced)(loss.value));
        when(minus(1, rows.training), () =>
          loop(0, window.outputs, 1, (i) => scatter(inWindow(i), window.results, slotBytes, variablesAt(i).output)),
        );
      }),
    backward: (rows) =>
      eachFour(rows, ({ slotOffset, inTensor, variablesAt }) => {
        const reduced = reduceOutputs(v, [loss.gradient], window.outputs, variablesAt);
        const weight = hold(v.load(slotOffset, window.weights));
        loop(0, window.outputs, 1, (output) => {
          const at = inTensor(output);
          const gradient = v.mul(weight, emitter(v, variablesAt(output), reduced)(loss.gradient));
          scatter(at, input.deltas, input.rowBytes, v.mul(gradient, gather(at, input.deltas, input.rowBytes)));
        });
      }),
  };
}

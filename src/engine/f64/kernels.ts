/**
 * Float64 kernels over a block of rows. A block holds one strip for each unit, with a row in each lane,
 * so a layer of any width fills its vectors. `bytes` is the used length of a strip.
 */
import { derivative } from '../../core/derivative.ts';
import { variable } from '../../core/formula.ts';
import type { Loss } from '../../criteria/loss.ts';
import { PANEL, PANEL_BYTES, panelColumn } from '../../linalg/kernels.ts';
import { type ActivationName, activations } from '../../network/activations.ts';
import {
  advance,
  bitAnd,
  hold,
  type Int,
  interleaved,
  kernel,
  loop,
  plus,
  times,
  type Value,
} from '../../wasm/code.ts';
import { emitter, reduceOutputs } from '../../wasm/formulas.ts';
import { VECTOR_BYTES, f64 as v } from '../../wasm/lanes.ts';
import { programs } from '../../wasm/program.ts';

/** Whole panels, and not a power of two, at which the strips would compete for a few cache sets. */
export const BLOCK = 120;
export const STRIP = BLOCK * v.bytes;

/** Emits a loop over the offset of every used vector in `strips` strips. */
function eachVector(strips: Int, bytes: Int, body: (offset: Value) => void, together = 1): void {
  loop(0, times(strips, STRIP), STRIP, (start) => loop(start, plus(start, bytes), together * VECTOR_BYTES, body));
}

/** Replaces sums by activations, and stores their slopes. */
export const activationProgram = programs((name: ActivationName) => ({
  activate: kernel({ values: 'i32', slopes: 'i32', units: 'i32', bytes: 'i32' }, ({ values, slopes, units, bytes }) => {
    const value = activations[name](variable('x'));
    const together = PANEL / v.width;
    eachVector(
      units,
      bytes,
      (offset) => {
        const [own, slope] = [hold(plus(values, offset)), hold(plus(slopes, offset))];
        interleaved(together, (copy) => {
          const emit = emitter(v, { x: v.load(own, copy * VECTOR_BYTES) });
          v.store(own, copy * VECTOR_BYTES, emit(value));
          v.store(slope, copy * VECTOR_BYTES, emit(derivative(value, 'x')));
        });
      },
      together,
    );
  }),
}));

/** Stores a strip of losses, then `outputs` strips each of the gradient and of the root's diagonal, left and right. */
export const lossProgram = programs((loss: Loss) => ({
  measure: kernel(
    { results: 'i32', values: 'i32', targets: 'i32', scales: 'i32', outputs: 'i32', bytes: 'i32', smoothing: 'f64' },
    ({ results, values, targets, scales, outputs, bytes, smoothing }) => {
      const parts = [loss.gradient, loss.root.diagonal, loss.root.left, loss.root.right];
      const constants = { smoothing: v.splat(smoothing) };
      eachVector(1, bytes, (row) => {
        const offsetOf = (output: Int) => plus(row, times(output, STRIP));
        const variablesAt = (output: Int) => ({
          ...constants,
          output: v.load(values, offsetOf(output)),
          target: v.load(targets, offsetOf(output)),
          errorScale: v.load(scales, offsetOf(output)),
        });
        const reduced = reduceOutputs(v, [loss.value, ...parts], outputs, variablesAt);
        v.store(results, row, emitter(v, constants, reduced)(loss.value));
        loop(0, outputs, 1, (output) => {
          const emit = emitter(v, variablesAt(output), reduced);
          for (const [index, part] of parts.entries())
            v.store(results, offsetOf(plus(plus(output, times(outputs, index)), 1)), emit(part));
        });
      });
    },
  ),
}));

const multiplyEach = () =>
  kernel({ values: 'i32', factors: 'i32', units: 'i32', bytes: 'i32' }, ({ values, factors, units, bytes }) =>
    eachVector(units, bytes, (offset) =>
      v.store(values, offset, v.mul(v.load(values, offset), v.load(factors, offset))),
    ),
  );

/** Adds, for each unit and input, the sum over rows of delta · input. */
const addGradient = () =>
  kernel(
    { gradient: 'i32', deltas: 'i32', inputs: 'i32', units: 'i32', fanIn: 'i32', bytes: 'i32' },
    ({ gradient, deltas, inputs, units, fanIn, bytes }) =>
      loop(deltas, plus(deltas, times(units, STRIP)), STRIP, (delta) => {
        const group = (from: Int, to: Int, size: number) =>
          loop(from, to, size, (first) => {
            const input = hold(plus(inputs, times(first, STRIP)));
            // Two sums to an input hide the latency of an addition.
            const sums = Array.from({ length: size }, () => [hold(v.constant(0)), hold(v.constant(0))]);
            loop(delta, plus(delta, bytes), 2 * VECTOR_BYTES, (at) => {
              for (const half of [0, 1]) {
                const factor = hold(v.load(at, half * VECTOR_BYTES));
                for (const [i, pair] of sums.entries())
                  pair[half].set(v.mulAdd(factor, v.load(input, i * STRIP + half * VECTOR_BYTES), pair[half]));
              }
              advance(input, 2 * VECTOR_BYTES);
            });
            for (const [low, high] of sums) {
              const both = hold(v.add(low, high));
              v.storeLane(gradient, 0, v.add(v.loadSplat(gradient), v.add(both, v.splat(v.lane(both, 1)))), 0);
              advance(gradient, v.bytes);
            }
          });
        group(0, bitAnd(fanIn, -4), 4);
        group(bitAnd(fanIn, -4), fanIn, 1);
      }),
  );

/** Writes a layer's columns of the Jacobian, delta · input, into panels. */
const fillJacobian = () =>
  kernel(
    { panels: 'i32', column: 'i32', deltas: 'i32', inputs: 'i32', units: 'i32', fanIn: 'i32', bytes: 'i32' },
    ({ panels, column, deltas, inputs, units, fanIn, bytes }) =>
      loop(deltas, plus(deltas, times(units, STRIP)), STRIP, (delta) =>
        loop(inputs, plus(inputs, times(fanIn, STRIP)), STRIP, (input) => {
          const at = hold(panelColumn(panels, column, STRIP));
          eachVector(1, bytes, (offset) => {
            const pair = hold(v.mul(v.load(delta, offset), v.load(input, offset)));
            for (const lane of [0, 1]) v.storeLane(at, lane * PANEL_BYTES, pair, lane);
            advance(at, 2 * PANEL_BYTES);
          });
          advance(column, 1);
        }),
      ),
  );

export const blockProgram = programs<void, 'multiplyEach' | 'addGradient' | 'fillJacobian'>(() => ({
  multiplyEach: multiplyEach(),
  addGradient: addGradient(),
  fillJacobian: fillJacobian(),
}));

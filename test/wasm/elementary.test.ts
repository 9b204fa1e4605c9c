import { expect, test } from 'vitest';
import { kernel, loop } from '../../src/wasm/code.ts';
import { exp, log, tanh } from '../../src/wasm/elementary.ts';
import { f32, f64 } from '../../src/wasm/lanes.ts';
import { compile } from '../../src/wasm/program.ts';

function apply(v, emit, inputs) {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const values = new (v === f32 ? Float32Array : Float64Array)(memory.buffer, 0, inputs.length);
  values.set(inputs);
  const before = Array.from(values);
  const run = kernel({}, () => loop(0, values.byteLength, 16, (at) => v.store(at, 0, emit(v, v.load(at)))));
  compile({ run })(memory).run();
  return before.map((x, i) => [x, values[i]]);
}

const positives = (low, high) => Array.from({ length: 2000 }, (_, i) => low * (high / low) ** (i / 1999));
const bothSigns = (low, high) => positives(low, high).flatMap((x) => [x, -x]);

test.each([
  ['tanh', f64, tanh, Math.tanh, bothSigns(1e-30, 1e3), 1e-15],
  ['exp', f64, exp, Math.exp, bothSigns(1e-10, 700), 1e-15],
  ['log', f64, log, Math.log, positives(1e-100, 1e100), 1e-15],
  ['tanh', f32, tanh, Math.tanh, bothSigns(1e-20, 1e3), 5e-7],
  ['exp', f32, exp, Math.exp, bothSigns(1e-10, 80), 5e-7],
  ['log', f32, log, Math.log, positives(1e-30, 1e30), 5e-7],
])('vector %s keeps its relative error (case %#)', (_, v, emit, exact, inputs, tolerance) => {
  const errors = apply(v, emit, inputs).map(([x, y]) => Math.abs(y / exact(x) - 1));
  expect(Math.max(...errors)).toBeLessThan(tolerance);
});

test('tanh saturates exactly, and passes NaN on', () => {
  expect(apply(f64, tanh, [Infinity, -1e300, 0, Number.NaN]).map(([, y]) => y)).toEqual([1, -1, 0, Number.NaN]);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportModel } from '../../src/api/export.ts';
import { cheapestPassing } from '../../src/export/compile/cheapest.ts';
import { outputsOf } from '../../src/export/compile/form.ts';
import { piecesFor } from '../../src/export/compile/pieces.ts';
import { polynomialWithin, valueAt } from '../../src/export/compile/remez.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { blendModel, modelOf, numberInput } from '../support/export-models.ts';

const evenly = (count, from = 0, step = 1) => new Float64Array(count).map((_, at) => from + at * step);

test("Remez's exchange finds Chebyshev's error for a power, and nothing below it", () => {
  const x = evenly(201, -1, 0.01);
  const within = (room) => polynomialWithin({ x, y: x.map((own) => own ** 4), room: x.map(() => room) }, 4);
  expect(within(0.124)).toBeUndefined();
  expect(Math.max(...x.map((own) => Math.abs(valueAt(within(0.126), own) - own ** 4)))).toBeCloseTo(0.125, 2);
});

test('integer pieces stay within their room, and never step back on a curve that ripples within it', () => {
  const shape = fc.record({
    height: fc.constantFrom(-3e7, -900, 40, 5e4),
    steepness: fc.integer({ min: 1, max: 30 }),
    width: fc.constantFrom(7, 900, 40_000),
  });
  const holds = ({ height, steepness, width }) => {
    const room = 1.5 + Math.abs(height) / 2000;
    function allowed([x]) {
      const centre = x.map(
        (own) => height * Math.tanh((steepness * own) / width - 1) + (room / 4) * Math.sin((20 * own) / width),
      );
      return { centre, model: centre, low: centre.map((y) => y - room), high: centre.map((y) => y + room) };
    }
    const [axis, x] = [{ min: 0, max: width }, evenly(width + 1)];
    const { form } = piecesFor({
      type: 'int32_t',
      inputs: [axis],
      output: axis,
      directions: [0],
      allowed,
      wanted: allowed,
    });
    const [outputs, { centre }] = [outputsOf(form, [x]), allowed([x])];
    return outputs.every(
      (y, at) => Math.abs(y - centre[at]) <= room && (at === 0 || height * (y - outputs[at - 1]) >= 0),
    );
  };
  fc.assert(fc.property(shape, holds), { seed: 1, numRuns: 6 });
});

const target = { name: 'y', min: -10, max: 10, centre: 0, scale: 10 };
const curve = (more = {}) =>
  modelOf({ inputs: [numberInput('x')], output: { task: 'regress', targets: [{ ...target, ...more }] } }, [
    { network: denseNetwork([1, 1, 1]), weights: Float64Array.of(2, 0.3, 1, 0) },
  ]);

test('a form that fails at one input of many is mended, and the model is asked once for each input', async () => {
  let asked = 0;
  function allowed([a, b]) {
    asked += a.length;
    const centre = a.map((value, at) => value + b[at]);
    return { centre, model: centre, low: centre.map((y) => y - 1), high: centre.map((y) => y + 1) };
  }
  const axis = { min: 0, max: 199 };
  const task = { type: 'int32_t', inputs: [axis, axis], allowed };
  const formOf = (data, run = ([a, b]) => a + b) => ({ cost: { data, code: 0, operations: 0 }, run });
  const flawed = {
    form: formOf(10, ([a, b]) => (a === 171 && b === 23 ? 0 : a + b)),
    mended: (failures) => (String(failures) === '171,23' ? [{ form: formOf(20) }] : []),
  };
  const { form, result } = await cheapestPassing(task, [{ form: formOf(30) }, flawed]);
  expect([form.cost.data, result.isProven, result.points, asked]).toEqual([20, true, 40_000, 40_000]);
});

test('the report gives the form, the proof, the scales and a plain table, and bounds are kept', async () => {
  const options = { to: 'c', precision: 'fixed', tolerance: 0.01, scale: { x: 1000 } };
  const { compiled, content, notes } = await exportModel(curve(), options);
  expect(compiled).toMatchObject({
    forms: { y: expect.stringContaining('pieces') },
    proven: true,
    points: 4001,
    scales: { x: 1000 },
  });
  expect(compiled.worstError.y).toBeLessThanOrEqual(0.01);
  expect(compiled.table.entries).toBeGreaterThan(40);
  for (const note of notes) expect(content).toContain(note);
  expect(content.replace(/\/\/.*/g, '')).not.toMatch(/float|double|\/|%|math\.h/);
  const bounded = await exportModel(curve({ atMost: 5 }), { ...options, scale: 'x=1000,y=1000' });
  expect(bounded.content).toContain('y = (y > 5000) ? 5000 : y;');
});

test('a model that cannot be compiled is exported as it is, with the reason', async () => {
  const { compiled, notes } = await exportModel(blendModel(), { to: 'c', tolerance: 0.1 });
  expect([compiled, notes]).toEqual([undefined, [expect.stringMatching(/model itself.*"load" had gaps/)]]);
});

test.each([
  [{ precision: 'fixed' }, 'with a --tolerance above 0'],
  [{ tolerance: 0.1, to: 'python' }, 'Leave out --tolerance'],
  [{ precision: 'fixed', to: 'onnx' }, 'no integer code'],
  [{ tolerance: 0.1, derivatives: true }, 'no derivatives'],
  [{ tolerance: 0.1, scale: 'x=2' }, 'Add --precision fixed'],
  [{ tolerance: 0.1, precision: 'fixed', scale: 'z=2' }, '"z", which is no column'],
  [{ tolerance: 0.1, precision: 'fixed', scale: 'x=0' }, 'above 0 for "x"'],
  [{ tolerance: 0.1, precision: 'fixed', scale: 'x=1e9' }, 'Use a scale of at most 134217728'],
  [{ tolerance: 0.1, precision: 'fixed', scale: 'x=0.01' }, 'the same integer'],
  [{ tolerance: 0.1, precision: 'fixed', scale: 'y=1' }, 'Use --scale y=64'],
  [{ tolerance: 1e-12, precision: 'fixed' }, 'No finer scale fits'],
  [{ tolerance: 1e-12, precision: 'float' }, 'Float alone adds more'],
  [
    { tolerance: 0.1 },
    'classifier',
    modelOf({ inputs: [numberInput('x')], output: { task: 'classify', name: 'y', classes: ['a', 'b'], gain: 1 } }, [
      { network: denseNetwork([1, 2]), weights: new Float64Array(4) },
    ]),
  ],
])('%j is refused', async (options, message, model = curve()) => {
  await expect(exportModel(model, { to: 'c', ...options })).rejects.toThrow(message);
});

test("the reason why there is no compiled code cannot reorder a comment's line", async () => {
  const { encoding, members } = curve().data;
  const inputs = [numberInput('a\u202eb', { indicator: true })];
  const model = modelOf({ ...encoding, inputs }, [
    { network: denseNetwork([2, 1]), weights: members[0].weights.slice(1) },
  ]);
  const { content } = await exportModel(model, { to: 'c', tolerance: 0.1 });
  expect([content.includes('"a\\u202eb" had gaps'), content.includes('\u202e')]).toEqual([true, false]);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Model } from '../../src/api/model.ts';
import { Monitor } from '../../src/core/monitor.ts';
import { meanOutputs } from '../../src/engine/predict/predictor.ts';
import { fit, inspect, loadModel, prune } from '../../src/node/main.ts';
import { withoutDeadUnits } from '../../src/pruning/dead-units.ts';
import { gradualPruning } from '../../src/pruning/gradual.ts';
import { Surgeon } from '../../src/pruning/surgeon.ts';
import { csv, times, workspace } from '../support/cli.ts';
import { allOutputs, denseProblems, gap } from '../support/reference.ts';
import { teacherRows } from '../support/teacher.ts';

const { training, test: unseen } = teacherRows(0, 300);
const fitted = async (rows, hidden, options = {}) =>
  (await fit(rows, { method: 'mse', optimizer: 'lm', epochs: 30, threads: 1, hidden, ...options })).model;
const withMembers = (model, members) => new Model({ ...model.data, members, uncertainty: undefined });

test('the surgeon moves a correlated weight, and conditions its variance', () => {
  const surgeon = new Surgeon(Float64Array.of(1, 3), { rows: 2, columns: 2, data: Float64Array.of(4, -2, -2, 2) });
  expect(surgeon.statistics()[0]).toBe(0.5);
  surgeon.remove(0);
  expect([...surgeon.weights, ...surgeon.statistics()]).toEqual([0, 3.5, Infinity, 3.5]);
});

test('dead units leave without changing any output', () => {
  let removed = 0;
  const property = fc.property(denseProblems(undefined, 5, 5), ({ network, weights: dense, data, random }) => {
    const weights = dense.map((weight) => (random.uniform() < 0.6 ? 0 : weight));
    const small = withoutDeadUnits({ network, weights });
    removed += weights.length - small.weights.length;
    expect(gap(allOutputs(small.network, small.weights, data), allOutputs(network, weights, data))).toBeLessThan(1e-10);
  });
  fc.assert(property, { seed: 1 });
  expect(removed).toBeGreaterThan(100);
});

test('an oversized network loses most of its weights, and predicts no worse', async () => {
  const model = await fitted(training, 40);
  const { model: pruned, summary } = await prune(model, training);
  expect(summary.weights).toBeLessThan(0.3 * summary.before.weights);
  expect(pruned.data.members[0].network.layers[0].units).toBeLessThan(20);
  expect(pruned.data.encoding).toEqual(model.data.encoding);
  const again = await loadModel(JSON.stringify(pruned));
  expect(again.evaluate(unseen).rmse.y).toBeLessThan(model.evaluate(unseen).rmse.y);
});

test('an average is pruned member by member, to the share that is asked', async () => {
  const models = await Promise.all([0, 1].map((seed) => fitted(training, 10, { seed })));
  const { model, summary } = await prune(
    withMembers(
      models[0],
      models.flatMap(({ data }) => data.members),
    ),
    training,
    { keep: 0.5 },
  );
  expect(model.data.members).toHaveLength(2);
  expect(summary.weights).toBeLessThanOrEqual(51);
  expect(summary.weights).toBeGreaterThan(40);
  expect(model.evaluate(unseen).rmse.y).toBeLessThan(0.15);
});

test.each([
  ['squared', { critical: 2 }],
  ['cross-entropy', {}],
])('a classifier trained on %s loss stays accurate when pruned with %j', async (loss, options) => {
  const labelled = training.map(({ a, b, c }) => ({ a, b, c, kind: a * a + b > 1 ? 'out' : 'in' }));
  const { summary } = await prune(await fitted(labelled, 8, { loss }), labelled, options);
  expect(summary.weights).toBeLessThan(summary.before.weights);
  expect(summary.training.errorRate).toBeLessThan(0.04);
});

test('inspect finds an idle unit and a mirrored one', async () => {
  const model = await fitted(training, 4);
  const [{ network, weights: given }] = model.data.members;
  const weights = given.slice();
  weights.set(
    given.subarray(0, 4).map((weight) => -weight),
    8,
  );
  weights.fill(0, 12, 15);
  const [diagnosis] = (await inspect(withMembers(model, [{ network, weights }]), training)).diagnoses;
  expect(diagnosis).toMatchObject({
    condition: 'cannot-hold',
    residuals: 300,
    weights: 18,
    rank: 11,
    hessian: { rank: 11 },
  });
  expect(diagnosis.layers).toMatchObject([{ idle: [4], duplicates: [{ unit: 3, of: 1 }], rank: 2 }]);
});

test("Theorem 1's condition holds on few rows, and fails if one is repeated", async () => {
  const [model, few] = [await fitted(training, 4), training.slice(0, 5)];
  const diagnosisOn = async (rows) => (await inspect(model, rows)).diagnoses[0];
  expect(await diagnosisOn(few)).toMatchObject({ condition: 'holds', rank: 5, hessian: { rank: 5, fullRank: 21 } });
  expect(await diagnosisOn([...few, few[0]])).toMatchObject({ condition: 'fails', rank: 5 });
});

test('the commands prune and inspect a saved model', async () => {
  const rows = times(100, (i) => ({ x: i, idle: (i * 37) % 11, y: Math.sin(i / 30) + ((i * 53) % 7) / 100 }));
  const { tightfit, read } = workspace({
    'm.json': JSON.stringify(await fitted(rows, 6)),
    'd.csv': csv(['x', 'idle', 'y'], rows.map(Object.values)),
  });
  const summary = JSON.parse(tightfit('prune m.json d.csv --critical 2 --json').stdout);
  expect(summary).toMatchObject({ file: 'm.pruned.json', stop: 'converged', before: { weights: 25 } });
  expect((await inspect(await loadModel(read('m.pruned.json')))).weights).toBe(summary.weights);
  expect(tightfit('inspect m.pruned.json d.csv').stdout).toMatch(/Influence: +"x".*rank of P.*Hessian/s);
  expect(tightfit('prune m.json d.csv --critical 2 --keep 0.5').status).toBe(2);
});

test('gradual pruning keeps within its last zc, and refuses a schedule without end', async () => {
  const criticals = [];
  const pruner = {
    cut: async (weights, { critical }) => criticals.push(critical) && weights,
    errors: async () => Float64Array.of(1),
  };
  const gradually = (schedule) =>
    gradualPruning(pruner, Float64Array.of(1), { validation: { rows: 1 }, monitor: new Monitor(), ...schedule });
  await gradually({ lastCritical: 0.05 });
  expect(criticals).toEqual([0.05]);
  await expect(gradually({ criticalStep: 1e-4 })).rejects.toThrow('over 10,000 rounds');
  await expect(prune(await fitted(training, 2), training, { firstCritical: 4 })).rejects.toThrow(
    'raise --last-critical',
  );
});

test('pruning validates on whole groups, however the fit spelt their column', async () => {
  const rows = training.slice(0, 120).map((row, at) => ({ rig: at % 6, ...row, y: row.y + (at % 6) / 4 }));
  const { data } = await fitted(rows, 5, { group: 'rig' });
  const prunedBy = async (group) => {
    const model = new Model({
      ...data,
      provenance: { ...data.provenance, options: { ...data.provenance.options, group } },
    });
    return (await prune(model, rows, { threads: 1, epochs: 10 })).model.data.members;
  };
  const exact = await prunedBy('rig');
  expect(await prunedBy('RIG')).toEqual(exact);
  expect(await prunedBy(undefined)).not.toEqual(exact);
});

test('a classifier whose classes share no hidden unit is pruned as one network', async () => {
  const rows = times(40, (i) => ({ x: i - 19.5, kind: i < 20 ? 'a' : 'b' }));
  const model = await fitted(rows, 2, { outputActivation: 'linear', epochs: 1 });
  // Each output is 1 in its class and 0 in the other.
  const weights = Float64Array.of(-40, 0.01, 40, 0.01, 0.29, 0, 0.5, 0, 0.29, 0.5);
  const given = withMembers(model, [{ ...model.data.members[0], weights }]);
  const [pruned] = (await prune(given, rows, { critical: 0.01, threads: 1 })).model.data.members;
  expect(gap(meanOutputs([pruned], [1], 1), [0, 1])).toBeLessThan(0.1);
});

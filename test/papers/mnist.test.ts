import { expect, test } from 'vitest';
import { addScaled, norm } from '../../src/linalg/vector.ts';
import { fit } from '../../src/node/main.ts';
import { workspace } from '../support/cli.ts';
import { lines } from '../support/images.ts';
import { idx } from '../support/tables.ts';

function files(prefix, count, seed) {
  const { x, y } = lines(count, seed);
  return {
    [`${prefix}-images-idx3-ubyte`]: idx([count, 8, 8], x.flat()),
    [`${prefix}-labels-idx1-ubyte`]: idx([count], y),
  };
}

function reproduce(name) {
  const { tightfit, read } = workspace({ ...files('train', 36, 0), ...files('t10k', 30, 1) });
  const { status, stdout, stderr } = tightfit(`reproduce ${name} --data . --epochs 30 --starts 1 --threads 1 --json`);
  expect(status, stderr).toBe(0);
  const { tables, plots } = JSON.parse(stdout);
  for (const plot of plots) expect(read(plot)).toContain('<svg');
  return tables.map(({ rows }) => rows);
}

test('mnist-mlp gives LMS the work of GDC, whose rows of weight 0 cost less', () => {
  const [[gdc, lms]] = reproduce('mnist-mlp');
  expect(gdc['their work']).toBeLessThan(0.9 * gdc['epochs at λ > 0']);
  expect(Math.abs(lms.work - gdc.work)).toBeLessThan(1);
  expect(lms['training %']).toBeLessThan(50);
});

test('mnist-batch gives MSE the work of NRAE-MSE, in whole batches', () => {
  const [[tilted, plain]] = reproduce('mnist-batch');
  expect(Math.abs(tilted.work - plain.work)).toBeLessThan(1);
  expect(tilted['training %']).toBeLessThan(50);
});

test('lenet5 tries each decay from the end of the tilted stages', () => {
  const [methods, decays] = reproduce('lenet5');
  expect(methods.map((row) => row['epochs at λ > 0'] === null)).toEqual([true, false, false]);
  expect(decays.map((row) => row['rate decay'])).toEqual([0.1, 0.5, 0.9]);
});

test('pruning takes half of the weights, or those below a critical value', () => {
  const [[none, half, ...others]] = reproduce('pruning');
  const [retrained, , , high] = others.map((row) => row['pruned %']);
  expect([none['pruned %'], retrained]).toEqual([0, 0]);
  expect(half['pruned %']).toBeGreaterThanOrEqual(50);
  expect(high).toBeGreaterThan(50);
});

test('an experiment that makes its own data refuses images', () =>
  expect(workspace().tightfit('reproduce xor --data .').stderr).toContain('Leave out --data'));

test('a folder with no test images is refused', () => {
  const { status, stderr } = workspace(files('train', 36, 0)).tightfit('reproduce lenet5 --data .');
  expect([status, stderr]).toEqual([2, expect.stringContaining('t10k-*')]);
});

test('a tilted step on all images that one image rules is no longer than a step on that image alone', async () => {
  const options = {
    method: 'nrae',
    lambda: 1e9,
    epochs: 1,
    shape: '8x8',
    hidden: 20,
    task: 'classify',
    threads: 1,
  };
  const weightsOf = async (more) =>
    (await fit(lines(100, 0), { ...options, batch: 100, ...more })).model.data.members[0].weights;
  const [start, usual, ofOneRow] = await Promise.all([{ rate: 1e-30 }, {}, { rate: 0.02 / 20 }].map(weightsOf));
  const [step, wanted] = [usual, ofOneRow].map((own) => norm(addScaled(own, -1, start)));
  expect(step / wanted).toBeCloseTo(1, 2);
});

import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exportModel } from '../../src/api/export.ts';
import { workspace } from '../support/cli.ts';
import { modelOf, tableModel } from '../support/export-models.ts';

const model = tableModel(2);
const files = { 'model.json': JSON.stringify(model) };

test('standard output holds the export and nothing else', async () => {
  const { tightfit } = workspace(files);
  const c = tightfit('export model.json --to c --precision float --name pump');
  expect(c.stdout).toBe((await exportModel(model, { to: 'c', precision: 'float', name: 'pump' })).content);
  expect(c.stdout).toContain('int pump_predict(const float *in, float *out)');
  expect(c.stderr).toContain('Float added up to');
  const onnx = tightfit('export model.json --to onnx', { encoding: 'buffer' });
  expect(new Uint8Array(onnx.stdout)).toEqual((await exportModel(model, { to: 'onnx' })).content);
});

test("declarations go beside the module, and keep another's file of that name", () => {
  const { tightfit, read } = workspace({ ...files, 'fit.d.ts': 'mine' });
  const saved = () => JSON.parse(tightfit('export model.json --to js --out fit.js --json').stdout).files;
  const [, { previous }] = saved();
  expect(read(previous)).toBe('mine');
  expect(read('fit.d.ts')).toContain('declare function predict');
  expect(saved()).toEqual([{ file: 'fit.js' }, { file: 'fit.d.ts' }]);
});

test('a C header goes beside the code, and replaces only one that an export wrote', () => {
  const { tightfit, read } = workspace({ ...files, 'fit.h': 'mine' });
  const saved = (flags) => JSON.parse(tightfit(`export model.json --to c --out fit.c --json ${flags}`).stdout).files;
  expect(read(saved('--test')[1].previous)).toBe('mine');
  expect(read('fit.h')).toContain('int model_self_test(void);');
  expect(saved('--derivatives')).toEqual([{ file: 'fit.c' }, { file: 'fit.h' }]);
  expect(read('fit.h')).toContain('int model_jacobian(');
});

test('a MATLAB function is named after its file', () => {
  const { tightfit, read } = workspace(files);
  tightfit('export model.json --to matlab --out pump.m');
  expect(read('pump.m')).toMatch(/^function \[outputs, names\] = pump\(inputs\)/);
});

test.each([
  ['model.json --to c --out ./model.json', 'this run reads that file'],
  ['model.json --out new.c', 'Say what to export to'],
  ['model.json --to matlab --out pump-flow.m', 'Use --out pump_flow.m'],
  ['model.json --to matlab --name fit --out 2nd.m', 'Use --out model_2nd.m'],
  ['model.json --to c --json', 'name a file'],
  ['tight.json --to c --precision float --out old.c', 'breaks its tolerance'],
])('export %s is refused and changes no file', (args, message) => {
  const tight = modelOf(model.data.encoding, model.data.members, { maxError: 0, options: { tolerance: 1e-20 } });
  const before = { ...files, 'old.c': 'old', 'tight.json': JSON.stringify(tight) };
  const { tightfit, read, folder } = workspace(before);
  const { status, stdout, stderr } = tightfit(`export ${args}`);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(message);
  expect(Object.fromEntries(readdirSync(folder).map((name) => [name, read(name)]))).toEqual(before);
});

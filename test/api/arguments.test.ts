import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { CheckpointFile, readModel, readTable, writeModel } from '../../src/node/index.ts';
import {
  evaluate,
  exportModel,
  fit,
  InputError,
  inspect,
  loadModel,
  parseTable,
  predict,
  prune,
} from '../../src/node/main.ts';
import { workspace } from '../support/cli.ts';
import { tableModel } from '../support/export-models.ts';

const rows = { x: [1, 2, 3], y: [2, 4, 7] };
const model = tableModel(0);

test.each([
  [() => fit(rows, null), 'options must be an object'],
  [() => fit(rows, 'quick'), 'options must be an object'],
  [() => fit(rows, { signal: new AbortController() }), 'signal must be an AbortSignal'],
  [() => fit(rows, { signal: null }), 'signal must be an AbortSignal'],
  [() => fit(rows, { onProgress: true }), 'onProgress must be a function'],
  [() => fit(rows, { checkpoint: 'run.checkpoint' }), 'checkpoint must be a CheckpointFile'],
  [() => fit(rows, { from: null }), 'from needs a model'],
  [() => fit(rows, { seed: Object.create(null) }), 'not an object'],
  [() => prune(model, rows, null), 'options must be an object'],
  [() => prune(model, rows, { signal: 5 }), 'signal must be an AbortSignal'],
  [() => predict({ model }, []), 'predict needs a model'],
  [() => exportModel({ model }, { to: 'c' }), 'exportModel needs a model'],
  [() => inspect({ model }), 'inspect needs a model'],
  [() => evaluate(undefined, rows), 'evaluate needs a model'],
  [() => model.predict([1], null), 'options must be an object'],
  [() => model.predict(null), 'not an object'],
  [() => model.predictTable(null), 'array of rows'],
  [() => model.review({ x: 1 }), 'array of rows'],
  [() => model.jacobian(undefined), 'not an object'],
  [() => loadModel(null), 'not a tightfit model'],
  [() => parseTable(null), 'text, bytes, a Blob or a stream'],
  [() => parseTable([[1, 2]]), 'text, bytes, a Blob or a stream'],
  [() => parseTable('x\n1', null), 'options must be an object'],
  [() => readTable(undefined), 'name must be text'],
  [() => readModel(7), 'name must be text'],
  [() => writeModel('never-written.json', { model }), 'writeModel needs a model'],
])('a bad argument is an InputError that names it: %s', async (call, message) => {
  const error = await (async () => call())().catch((thrown) => thrown);
  expect([error instanceof InputError, error.message]).toEqual([true, expect.stringContaining(message)]);
});

test('a file may be named by its URL', async () => {
  const { path } = workspace({ 'my runs.csv': 'x,y\n1,2\n' });
  const url = (name) => pathToFileURL(path(name));
  await writeModel(url('m.json'), model);
  expect((await readModel(url('m.json'))).data.members).toEqual(model.data.members);
  expect((await readTable(url('my runs.csv'))).source).toBe(path('my runs.csv'));
  expect(new CheckpointFile(url('c')).finish({ stoppedEarly: false })).toBe(false);
});

import { expect, test } from 'vitest';
import { readModel, readTable, writeModel } from '../../src/node/index.ts';
import { evaluate, fit, InputError, loadModel, parseTable, predict, prune } from '../../src/node/main.ts';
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

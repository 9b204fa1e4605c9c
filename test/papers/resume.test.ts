import { expect, test } from 'vitest';
import { fit } from '../../src/node/main.ts';

const rows = Array.from({ length: 40 }, (_, i) => ({ x: i / 40, y: Math.sin(i / 5) + 0.3 * Math.sin(i * i) }));

/** A checkpoint that keeps every state that it is given, and starts from `restored`. */
function recorder(restored) {
  const states = [];
  const put = (_, state) => states.push(structuredClone(state));
  return { states, open: () => ({ due: true, get: () => structuredClone(restored), put, forget() {} }) };
}

test.each([
  { method: 'mse', optimizer: 'ssbfgs', effort: 'quick', stallEpochs: 20, stallChange: 1e-3 },
  { method: 'nrae', optimizer: 'lbfgs', lambda: -2, epochs: 40 },
  { method: 'nrae', perturb: true, initRange: 500, stallEpochs: 5, stallChange: 1, epochs: 40 },
  { method: 'nrae-mse', optimizer: 'lm', hidden: 12, nraeEpochs: 3, mseEpochs: 40, epochs: 150 },
  { method: 'nrae-mse', optimizer: 'adam', rateDecay: 0.5, decayEvery: 4, epochs: 40 },
  { method: 'gdc', optimizer: 'lm', lambda: 50, epochs: 60 },
  { method: 'egdc', optimizer: 'gd', lambda: 50, epochs: 60 },
  { method: 'newton', epochs: 50 },
  { method: 'newton', optimizer: 'fixed-newton', epochs: 30 },
  { method: 'egdc', batch: 1, lambda: 20, rateDecay: 0.5, decayEvery: 2, epochs: 30 },
  { method: 'nrae-mse', optimizer: 'adam', batch: 8, dropout: 0.1, epochs: 30 },
])('from any epoch, %j does just the rest and ends the same', async (options) => {
  const run = async (checkpoint) => {
    const { model, trace } = await fit(rows, { hidden: 4, threads: 1, ...options, checkpoint });
    return JSON.stringify([model, trace]);
  };
  const unbroken = recorder();
  const expected = await run(unbroken);
  const { states } = unbroken;
  expect([states.length > 15, await run()]).toEqual([true, expected]);
  for (let epoch = 0; epoch < states.length; epoch += Math.ceil(states.length / 12)) {
    const resumed = recorder(states[epoch]);
    expect(await run(resumed)).toBe(expected);
    // The later states hold the work that was counted, on which budgets depend.
    expect(resumed.states).toEqual(states.slice(epoch + 1));
  }
});

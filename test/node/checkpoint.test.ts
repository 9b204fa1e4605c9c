import { existsSync, readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { Monitor } from '../../src/core/monitor.ts';
import { fromBytes } from '../../src/node/bytes.ts';
import { CheckpointFile } from '../../src/node/checkpoint.ts';
import { unpackCheckpoint } from '../../src/node/checkpoint-format.ts';
import { Pool } from '../../src/runtime/pool.ts';
import { workspace } from '../support/cli.ts';

const RUN = { data: [Float64Array.of(1, 2)], options: { seed: 1 }, start: undefined, kernels: 'plain' };
const TASKS = 3 + 3 * 2 * 2 + 2;

/** Writes at every chance. */
class EagerFile extends CheckpointFile {
  get due() {
    return true;
  }
}

/** Batches before, inside and after two nested loops. `onTask` may throw or cancel. */
async function search(checkpoint, { onTask = () => {}, signal = undefined, run = RUN } = {}) {
  const monitor = new Monitor({ signal });
  const pool = new Pool(monitor, undefined, 1, checkpoint?.open(run));
  const task = {
    name: 'sine',
    async run(x) {
      onTask();
      return Float64Array.of(monitor.interruption ? 0 : Math.sin(x));
    },
  };
  const step = async (x, count) => {
    const outputs = await pool.map(task, [x, x + 1, x + 2].slice(0, count));
    // Callers change what they are given.
    for (const output of outputs) output[0] *= 3;
    return outputs.reduce((total, [value]) => total + value, x);
  };
  async function repeat(name, rounds, first, body) {
    const loop = pool.loop(name);
    let { round, x } = loop.restored ?? { round: 0, x: first };
    while (round < rounds) {
      x = await body(x);
      round++;
      loop.save(() => ({ round, x }));
    }
    return x;
  }
  return step(await repeat('stages', 3, await step(1, 3), (x) => repeat('epochs', 2, x, (y) => step(y, 2))), 2);
}

const atTask = (count, act) => () => count-- === 0 && act();
const crash = () => {
  throw new Error('crash');
};

test.each(['a crash', 'a cancellation'])(
  'after %s at any task, a resumed run does just the rest and ends the same',
  async (kind) => {
    const [unbroken, { path, folder }] = [await search(), workspace()];
    for (let finished = 0; finished < TASKS; finished++) {
      const stopper = new AbortController();
      const onTask = atTask(finished, kind === 'a crash' ? crash : () => stopper.abort());
      expect(await search(new EagerFile(path('c')), { onTask, signal: stopper.signal }).catch(String)).not.toBe(
        unbroken,
      );
      let redone = 0;
      const resumed = new EagerFile(path('c'), { resume: true });
      expect(await search(resumed, { onTask: () => redone++ })).toBe(unbroken);
      expect([redone, resumed.finish({ stoppedEarly: false }), readdirSync(folder)]).toEqual([
        TASKS - finished,
        false,
        [],
      ]);
    }
  },
);

test("a loop's state replaces the results that it was made from", async () => {
  const { path } = workspace();
  await search(new EagerFile(path('c')));
  const { entries } = unpackCheckpoint(readFileSync(path('c')), 'c');
  expect(entries.map(({ part }) => part.replace(/\/\w{64}$/, ''))).toEqual([
    'sine/3/0',
    'sine/3/1',
    'sine/3/2',
    'stages',
    'sine/2/0',
    'sine/2/1',
  ]);
});

test('a short run writes nothing, even if it is stopped early', async () => {
  const { path, folder } = workspace();
  const checkpoint = new CheckpointFile(path('c'), { every: 3600 });
  await search(checkpoint);
  expect([checkpoint.finish({ stoppedEarly: true }), readdirSync(folder)]).toEqual([false, []]);
});

test.each([
  [{ data: [Float64Array.of(1, 2.000000001)] }, /the data has changed/],
  [{ options: { seed: 2 } }, /other options: \{"seed":1\}/],
  [{ kernels: 'fused' }, /other kernels \(plain\)/],
  [{ start: [Float64Array.of(1)] }, /another model/],
])('resuming refuses the change %j and keeps the file', async (change, reason) => {
  const { path } = workspace();
  await search(new EagerFile(path('c')));
  await expect(search(new EagerFile(path('c'), { resume: true }), { run: { ...RUN, ...change } })).rejects.toThrow(
    reason,
  );
  expect(existsSync(path('c'))).toBe(true);
});

test("a run that does not resume sets another's checkpoint aside", async () => {
  const { path, read } = workspace({ 'm.checkpoint': 'hours of work' });
  await search(new EagerFile(path('m.checkpoint')));
  expect(read('m.1.checkpoint')).toBe('hours of work');
});

test('a checkpoint that cannot be written is reported once, and the run goes on', async () => {
  const [{ path }, notes] = [workspace(), []];
  const result = await search(new EagerFile(path('gone/c'), { onNote: (note) => notes.push(note) }));
  expect([result, notes]).toEqual([await search(), [expect.stringContaining('Cannot write')]]);
});

test('a result is not reused for another input at the same step, even one of the same size', async () => {
  const { path } = workspace();
  let done = 0;
  const double = { name: 'double', run: async ({ x }) => ++done && 2 * x[0] };
  const run = (values, resume) =>
    new Pool(new Monitor(), undefined, 1, new EagerFile(path('c'), { resume }).open(RUN)).map(
      double,
      values.map((value) => ({ x: Float64Array.of(value) })),
    );
  await run([1, 2], false);
  expect([await run([1, 3], true), done]).toEqual([[2, 6], 3]);
});

test.each([0, 1])('runs with one path each keep, resume and remove their own checkpoint: %i start late', (late) => {
  const { path, folder } = workspace();
  const key = { step: 0, part: 'state' };
  const open = (seed, resume = false) => {
    const file = new EagerFile(path('m.checkpoint'), { resume });
    file.open({ ...RUN, options: { seed } });
    return file;
  };
  const first = open(0);
  if (late) first.put(key, 'early');
  const runs = [first, open(1), open(2)];
  for (const round of [1, 2]) for (const seed of [1, 0, 2]) runs[seed].put(key, [seed, round]);
  expect(new Set(runs.map((run) => run.path)).size).toBe(3);
  runs[1].finish({ stoppedEarly: false });
  expect(readdirSync(folder)).toHaveLength(2);
  expect([0, 2].map((seed) => open(seed, true).get(key))).toEqual([
    [0, 2],
    [2, 2],
  ]);
});

const fixture = () => readFileSync('test/fixtures/version-1.checkpoint');

test('a checkpoint of version 1 loads', () => {
  const { run, entries } = unpackCheckpoint(fixture(), 'fixture');
  expect(run.options).toBe('{"seed":1}');
  expect(fromBytes(entries[1].bytes)).toEqual({ output: Float64Array.of(Math.sin(2)) });
  expect(fromBytes(entries[3].bytes)).toMatchObject({ state: { round: 3 }, steps: 11 });
});

test("another release's checkpoint opens and is kept, and none of its work is trusted", async () => {
  const [{ path }, notes] = [workspace({ c: fixture() }), []];
  let redone = 0;
  const checkpoint = new EagerFile(path('c'), { resume: true, onNote: (note) => notes.push(note) });
  expect(await search(checkpoint, { onTask: () => redone++ })).toBe(await search());
  expect([redone, notes[0]]).toEqual([TASKS, expect.stringContaining('Another version of tightfit (0.1.0)')]);
  expect(readFileSync(path('c.1'))).toEqual(fixture());
});

test('a checkpoint that is newer, cut short or changed in any byte is refused', () => {
  const whole = fixture();
  const newer = Buffer.from(whole.toString('latin1').replace('"version":1', '"version":2'), 'latin1');
  expect(() => unpackCheckpoint(newer, 'c')).toThrow(/version 2 is newer/);
  fc.assert(
    fc.property(fc.nat(whole.length - 1), fc.integer({ min: 1, max: 255 }), (at, flip) => {
      expect(() => unpackCheckpoint(whole.subarray(0, at), 'c')).toThrow(InputError);
      expect(() => unpackCheckpoint(Buffer.from(whole).fill(whole[at] ^ flip, at, at + 1), 'c')).toThrow(InputError);
    }),
    { numRuns: 200 },
  );
});

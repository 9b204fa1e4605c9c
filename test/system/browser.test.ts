import { gzipSync } from 'node:zlib';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import * as inNode from '../../dist/main.js';
import { install, LIBRARY_PAGE, launch, visit, viteBuild, viteDev } from '../support/browser.ts';
import { times, workspace } from '../support/cli.ts';

const rows = times(200, (i) => ({ x: i / 50, y: Math.sin(i / 50) }));
const SMALL = { hidden: [4], effort: 'quick', threads: 1 };

const browser = await launch();
afterAll(() => browser.close());

async function open(serve, files) {
  const { folder } = workspace(files);
  install(folder);
  const server = await serve(folder);
  const visited = await visit(browser, server.url);
  onTestFinished(() => Promise.all([visited.page.close(), server.close()]));
  return visited;
}

test.each([
  ['vite', viteDev],
  ['vite build', viteBuild],
])('under %s, with no configuration, a page fits in a worker', async (_, serve) => {
  const { page, errors } = await open(serve, LIBRARY_PAGE);
  await page.waitForFunction('window.tightfit');
  expect(await page.evaluate('Object.keys(tightfit).sort()')).toEqual(Object.keys(inNode).sort());

  const seen = await page.evaluate(
    async ([rows, options]) => {
      let compiled = 0;
      WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: (own, args) => ++compiled && new own(...args) });
      const stages = [];
      // Proxies are how frameworks hold state, and they cannot be sent to a worker as they are.
      const reactive = {
        ...options,
        hidden: new Proxy(options.hidden, {}),
        onProgress: ({ stage }) => stages.push(stage),
      };
      const result = await tightfit.fit(new Proxy(rows, {}), reactive);
      const compiledByFit = compiled;
      const { model, summary } = result;
      const further = await tightfit.fit(rows, { from: model, method: 'mse', epochs: 5 });
      const pruned = await tightfit.prune(model, rows, { keep: 0.8 });
      return {
        ...{ compiledByFit, compiled: model.predict({ x: 1 }) && compiled, stages, isolated: crossOriginIsolated },
        ...{
          summary,
          further: further.summary,
          pruned: pruned.summary,
          file: JSON.stringify(model),
          predicted: model.predict({ x: 1 }).y,
        },
        code: (await tightfit.exportModel(model, { to: 'c' })).content,
        report: await tightfit.report(result, rows),
      };
    },
    [rows, SMALL],
  );
  expect(seen).toMatchObject({ isolated: false, compiledByFit: 0 });
  expect(seen.compiled).toBeGreaterThan(0);
  expect(seen.stages.length).toBeGreaterThan(0);
  expect(seen.predicted).toBeCloseTo(Math.sin(1), 2);
  expect((await inNode.loadModel(seen.file)).predict({ x: 1 }).y).toBeCloseTo(seen.predicted, 10);
  expect(seen.further.networks).toEqual(seen.summary.networks);
  expect(seen.pruned.weights).toBeLessThan(seen.summary.weights);
  expect(seen.code).toContain('model_predict');
  expect(seen.report).toContain('<svg');
  expect(errors).toEqual([]);
});

test('a page can cancel a fit, hears of bad input, and gets one model at any thread count', async () => {
  const { page, errors } = await open(viteBuild, LIBRARY_PAGE);
  await page.evaluate(() => {
    const stopper = new AbortController();
    document.querySelector('button').onclick = () => stopper.abort();
    const chirp = Array.from({ length: 1000 }, (_, i) => ({ x: i, y: Math.sin((i / 150) ** 2) }));
    const onProgress = () => Object.assign(window, { started: true });
    const options = { hidden: [12], effort: 'thorough', threads: 2, signal: stopper.signal, onProgress };
    window.running = tightfit
      .fit(chirp, options)
      .then(({ summary, model }) => [summary.stop, model.predict(chirp[0]).y]);
  });
  await page.waitForFunction('window.started');
  await page.click('button');
  const [stop, predicted] = await page.evaluate('running');
  expect(stop).toBe('cancelled');
  expect(Math.abs(predicted)).toBeLessThan(5);

  const file = (threads) =>
    page.evaluate(
      async ([rows, threads]) => JSON.stringify((await tightfit.fit(rows, { effort: 'quick', threads })).model),
      [rows, threads],
    );
  const alone = await file(1);
  let workers = 0;
  page.on('worker', () => workers++);
  expect(await file(3)).toBe(alone);
  expect(workers).toBeGreaterThan(1);

  const seen = await page.evaluate(async (rows) => {
    const failure = (error) => [error instanceof tightfit.InputError, error.message];
    const lines = rows.map(({ x, y }, row) => `${row === 39 ? '12..5' : x},${y}`);
    const table = await tightfit.parseTable(`x,y\n${lines.join('\n')}`, { name: 'runs.csv' });
    return {
      badCell: await tightfit.fit(table).catch(failure),
      badOption: await tightfit.fit(rows, { goal: 'best' }).catch(failure),
      aborted: (await tightfit.fit(rows, { signal: AbortSignal.abort() })).summary.stop,
    };
  }, rows);
  expect(seen.badCell).toEqual([true, expect.stringContaining('runs.csv line 41')]);
  expect(seen.badOption).toEqual([true, expect.stringContaining('best')]);
  expect(seen.aborted).toBe('cancelled');
  await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0);
  expect(errors).toEqual([]);
});

test('a page explores a function, and puts the model to work', async () => {
  const { page, errors } = await open(viteDev, LIBRARY_PAGE);
  await page.waitForFunction('window.tightfit');
  const seen = await page.evaluate(async () => {
    const bowl = ({ a, b }) => (a - 0.3) ** 2 + b / 10;
    const { model, rows } = await tightfit.explore(bowl, { range: 'a=0:1,b=0:1', minimize: 'y', budget: 14 });
    const { sobol } = await tightfit.inspect(model, undefined, { sobol: true });
    return { runs: rows.length, best: (await tightfit.optimize(model, { minimize: 'y' })).inputs, ...sobol.indices.y };
  });
  expect(seen).toMatchObject({ runs: 14, best: { a: expect.closeTo(0.3, 1), b: expect.closeTo(0, 1) } });
  expect(seen.a.first).toBeGreaterThan(5 * seen.b.first);
  expect(errors).toEqual([]);
});

test('fits that end at once leave no worker behind', async () => {
  const { page } = await open(viteBuild, LIBRARY_PAGE);
  await page.waitForFunction('window.tightfit');
  await page.evaluate(async (rows) => {
    const onProgress = () => {
      throw new Error('A fault in the page');
    };
    for (let run = 0; run < 8; run++) {
      await tightfit.fit(rows, { threads: 3, signal: AbortSignal.abort() });
      await tightfit.fit(rows, { threads: 3, maxTime: 0.005 * (run + 1) });
      await tightfit.fit(rows, { threads: 3, onProgress }).catch(() => {});
    }
  }, rows);
  await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0);
});

test('a page that loads a model and predicts fetches under 60 kB of gzipped code', async () => {
  const { model } = await inNode.fit(rows, SMALL);
  const { page, requests } = await open(viteBuild, {
    ...LIBRARY_PAGE,
    'model.json': JSON.stringify(model),
    'main.js': `import { loadModel } from 'tightfit'; import file from './model.json';
      loadModel(file).then((model) => { window.predicted = model.predict({ x: 1 }); });`,
  });
  await page.waitForFunction('window.predicted');
  expect((await page.evaluate('predicted')).y).toBeCloseTo(model.predict({ x: 1 }).y, 10);
  const scripts = requests.filter((request) => request.resourceType() === 'script');
  const sizes = await Promise.all(
    scripts.map(async (request) => gzipSync(await (await request.response()).body()).length),
  );
  const total = sizes.reduce((sum, size) => sum + size, 0);
  expect(total).toBeGreaterThan(5000);
  expect(total).toBeLessThan(60_000);
});

import { readFileSync } from 'node:fs';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { loadModel } from '../../dist/main.js';
import { launch, visit, viteBuild, viteDev } from '../support/browser.ts';
import { csv, times, workspace } from '../support/cli.ts';

const browser = await launch();
afterAll(() => browser.close());

async function open(server, options = {}) {
  const visited = await visit(browser, server.url, options);
  onTestFinished(() => Promise.all([visited.page.close(), server.close()]));
  return visited;
}

const bothAre = (page, state) => Promise.all(['#tight', '#plain'].map((id) => page.waitForSelector(`${id}${state}`)));

async function drop(page, name, text) {
  await page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    [name, text],
  );
}

async function download(page, label) {
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: label, exact: true }).click(),
  ]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') };
}

test("served for development, it draws a paper's problem live, stops, and fits a phone", async () => {
  const { page, errors } = await open(await viteDev('playground'), { viewport: { width: 360, height: 740 } });
  await page.evaluate(() => {
    window.live = new Set();
    const note = () => {
      for (const label of document.querySelectorAll('[data-state=live] figure > .name'))
        if (label.textContent === 'x2') live.add(label.closest('section').id);
    };
    new MutationObserver(note).observe(document.body, { subtree: true, attributes: true });
  });
  await page.selectOption('#problem', 'square');
  await expect.poll(() => page.evaluate(() => live.size), { timeout: 120_000 }).toBe(2);
  await page.click('#stop');
  await bothAre(page, '[data-state=done]');
  expect(await page.textContent('#tight [role=status]')).toContain('cancelled');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  expect(errors).toEqual([]);
});

test('built, and hosted in a folder, it fits a dropped file, saves the model and its code, and sends nothing', async () => {
  const server = await viteBuild('playground', { outDir: workspace().folder, base: '/some/folder/' });
  const { page, errors, requests } = await open(server);
  const target = '<i>y</i>';
  await drop(page, 'runs.csv', 'x,y\n1,2\n2,3\n3,12..5\n4,5\n5,6\n');
  await page.waitForSelector('#source:has-text("runs.csv")');
  await page.click('#fit');
  expect(await page.textContent('[role=alert]:not(:empty)')).toContain('runs.csv line 4');

  const rows = times(80, (i) => [Math.sin(i / 25), i / 25, (i * 7) % 5]);
  await drop(page, 'wave.csv', csv([target, 'x', 'batch'], rows));
  await page.waitForSelector('#source:has-text("wave.csv")');
  await page.selectOption('#target', { label: target });
  await page.selectOption('#goal', 'worst');
  await page.click('summary');
  await page.getByRole('checkbox', { name: 'batch' }).uncheck();
  await page.fill('#hidden', '3');
  await page.click('#fit');
  await bothAre(page, '[data-state=done]');

  const saved = await download(page, 'Model');
  expect(saved.name).toBe('wave.model.json');
  expect(JSON.parse(saved.text).provenance.options.goal).toBe('worst');
  const predicted = (await loadModel(saved.text)).predict({ x: 1 })[target];
  expect(predicted).toBeCloseTo(Math.sin(1), 2);
  const code = await import(`data:text/javascript,${encodeURIComponent((await download(page, 'JavaScript')).text)}`);
  expect(code.predict([1])[0]).toBeCloseTo(predicted, 10);
  expect((await download(page, 'Report')).text).toContain('<title>wave.csv</title>');

  expect(await page.locator('i').count()).toBe(0);
  const fetched = requests.filter((request) => !/^(blob|data):/.test(request.url()));
  const isOwnFile = (request) =>
    request.method() === 'GET' && request.url().startsWith(server.url) && !request.url().includes('?');
  expect(fetched.length).toBeGreaterThan(2);
  expect(fetched.filter((request) => !isOwnFile(request)).map((request) => request.url())).toEqual([]);
  expect(errors).toEqual([]);
});

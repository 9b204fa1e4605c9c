import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { preview } from 'vite';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { loadModel } from '../../dist/main.js';
import { Random } from '../../src/core/random.ts';
import { viteBuild } from '../support/browser.ts';
import { csv, times, workspace } from '../support/cli.ts';
import { BROWSERS, launchBrowser, layoutFaults } from '../support/pages.ts';
import { openPlayground } from '../support/playground.ts';

const outDir = mkdtempSync(join(tmpdir(), 'tightfit-'));
await (await viteBuild('playground', { outDir })).close();
afterAll(() => rmSync(outDir, { recursive: true }));

const PHONE = { width: 390, height: 740 };
const FLAG = /(^|[\s(])--[a-z]/;
const fixture = (name) => `test/fixtures/pages/${name}`;
const HUMP = '<i>hump</i>';
const curves = csv(
  ['x', 'line', HUMP],
  times(25, (i) => [i / 8, i / 4, Math.sin(i / 8).toFixed(5)]),
);

describe.each(BROWSERS)('in %s', async (name) => {
  const browser = await launchBrowser(name);
  afterAll(() => browser.close());

  async function open(viewport, url = pathToFileURL(join(outDir, 'index.html')).href) {
    const user = await openPlayground(browser, url, viewport);
    onTestFinished(async () => {
      await user.page.close();
      expect(user.errors).toEqual([]);
    });
    return user;
  }

  test('hosted in a folder and then cut off, it does the whole job on a phone', async () => {
    const server = await preview({ base: '/some/folder/', build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
    const user = await open(PHONE, server.resolvedUrls.local[0]);
    await server.close();
    const { page, set, click, until, text, save } = user;
    const isTidy = async () => {
      await page.$eval('footer', (bar) => bar.style.setProperty('position', 'static'));
      expect(await page.evaluate(layoutFaults, true)).toEqual([]);
      expect(await text('body')).not.toMatch(FLAG);
    };
    const { path, write } = workspace({ 'curves.csv': curves, 'new.csv': 'x\n1\n9\n' });
    await user.open(path('curves.csv'));
    await set('line', 'Leave out');
    await set('Tolerance', '0.01');
    await set('Effort', 'Quick');
    await isTidy();
    await user.fit();
    expect(await text('#verdict')).toContain('within the tolerance 0.01');
    expect(await page.evaluate('document.activeElement.id')).toBe('fit');
    await isTidy();
    const saved = await save('Save the model');
    const model = await loadModel(saved.text);
    const at = (x) => model.predict({ x })[HUMP];
    expect(saved.name).toMatch(/^curves_i_hump_i_.*tolerance_0_01.*\.model\.json$/);
    expect((await save('Save the report')).text).toContain('<title>curves.csv</title>');

    await click('Optimise');
    await set(`the aim for “${HUMP}”`, 'As high');
    await click('Search');
    await click('Try it');
    await page.waitForFunction(() => document.querySelector('#prediction b').textContent > 0.99);
    expect(await page.$eval('.sliders input', ({ value }) => Math.abs(value - Math.PI / 2))).toBeLessThan(0.1);
    await set('x', '1', '#predict');
    await until('#prediction', '0.84');
    const [low, high] = /(\S+) to (\S+)/
      .exec(await text('#prediction'))
      .slice(1)
      .map(Number);
    expect([low < Math.sin(1), Math.sin(1) < high]).toEqual([true, true]);
    await user.choose(path('new.csv'), '#predict');
    const [, inside, outside] = (await save('Save 2 predictions')).text
      .split('\n')
      .map((line) => line.split(',').map(Number));
    expect(inside[0]).toBeCloseTo(at(1), 10);
    expect([inside[3], outside[3]]).toEqual([0, 1]);
    await isTidy();

    await click('Optimise');
    await click('Suggest runs that improve');
    expect((await save('Save 5 runs')).text).toMatch(/^x\n([\d.]+\n){5}$/);
    await set(`the aim for “${HUMP}”`, 'Equal to');
    await set(`the value of “${HUMP}”`, '7');
    await click('Search');
    await until('#optimise .fault', 'no solution');
    await isTidy();

    write('saved.json', saved.text);
    await user.open(path('saved.json'));
    await until('#verdict', 'A saved model');
    await click('Export');
    await set('Numbers', 'Integers');
    await set('Tolerance', '0.02', '#export');
    await until('#export pre', 'int32_t');
    expect(await text('#export .answer ul')).toMatch(/\d bytes/);
    await isTidy();
    await set('Language', 'JavaScript');
    const code = await import(`data:text/javascript,${encodeURIComponent((await save('Save saved.mjs')).text)}`);
    expect(code.predict([1])[0]).toBeCloseTo(at(1), 10);
    await isTidy();
    expect(await page.$$eval('i', (all) => all.filter((own) => own.textContent).length)).toBe(0);
  });

  test('it reads and refuses what the CLI does, and offers each choice as a control', async () => {
    const user = await open();
    const { page, set, until, text } = user;
    const dated = csv(
      ['day', 'y'],
      times(12, (i) => [`0${1 + (i % 9)}/0${1 + Math.floor(i / 4)}/2024`, i]),
    );
    const { path } = workspace({
      'dates.csv': dated,
      'bare.csv': 'rpm,10,20,30,40\n1,1,2,3,4\n2,2,3,4,5\n3,3,4,5,6\n',
    });
    for (const [file, label, choice, shown] of [
      [fixture('windows-1252.csv'), 'Text encoding', 'windows-1252', 'temp °C'],
      [fixture('two-sheets.xlsx'), 'Sheet', 'April', 'predicted'],
      [path('dates.csv'), 'Dates', 'Day first', '2024-01-02'],
      [path('bare.csv'), 'Lookup table', 'Yes', 'line 2 under 20'],
      [fixture('comment-last.csv'), 'verdict', 'Predict', 'names or free text: “comment”'],
    ]) {
      await user.open(file);
      expect(await text('#fault')).toContain(file.split('/').at(-1));
      expect(await page.$eval('#fit', (own) => own.ariaDisabled)).toBe('true');
      await page.waitForFunction(
        (label, choice) =>
          [...document.querySelectorAll('.wanted')].some(
            (own) => own.checkVisibility() && own.textContent.includes(label) && own.textContent.includes(choice),
          ),
        { polling: 100 },
        label,
        choice,
      );
      expect(await text('body')).not.toMatch(FLAG);
      await set(label, choice);
      await until('#table', shown);
      expect([await text('#fault'), await text('body')]).toEqual(['', expect.not.stringMatching(FLAG)]);
    }
    await user.open(fixture('lookup.csv'));
    expect(await text('#source')).toBe('lookup.csv: 72 rows, 3 columns');
  });

  test('constraints reach the model, and several yes/no targets get probabilities', async () => {
    const user = await open();
    const flags = csv(
      ['x', 'hot', 'cold'],
      times(30, (i) => [Math.sqrt(i), i > 18 ? 'yes' : 'no', i < 9 ? 'yes' : 'no']),
    );
    const { path } = workspace({ 'curves.csv': curves, 'flags.csv': flags });
    await user.open(path('curves.csv'));
    await user.set('line', 'Leave out');
    await user.set('Effort', 'Quick');
    await user.set('x', 'Raises', '#trends');
    await user.set('Never predict above', '0.5');
    await user.fit();
    const model = await loadModel((await user.save('Save the model')).text);
    const along = times(31, (i) => model.predict({ x: i / 10 })[HUMP]);
    expect([along, along[30]]).toEqual([along.toSorted((a, b) => a - b), expect.toSatisfy((y) => y > 0.3 && y <= 0.5)]);
    expect(await user.text('body')).not.toMatch(FLAG);

    await user.open(path('flags.csv'));
    for (const target of ['hot', 'cold']) await user.set(target, 'Predict');
    await user.set('Effort', 'Quick');
    await user.fit();
    await user.set('x', '5.3', '#predict');
    await expect
      .poll(() => user.text('#prediction'), { timeout: 60_000 })
      .toMatch(/hot: yes (9\d|100)[\d.]*%\s+cold: yes \d(\.\d+)?%/);
  });

  test('any quick sequence of changes leaves a result that matches the form, or none', async () => {
    const user = await open();
    const { page, set, text, save } = user;
    const { path } = workspace({ 'curves.csv': curves });
    await user.open(path('curves.csv'));
    await set('Effort', 'Quick');
    await set('Hidden units', '2');
    const [random, form] = [new Random(3), { target: HUMP, seed: 0 }];
    const changes = [
      () => page.$eval('#fit', (own) => own.click()),
      () => set('Seed', Object.assign(form, { seed: 1 - form.seed }).seed || ''),
      () =>
        set(
          'line',
          Object.assign(form, { target: form.target === HUMP ? 'line' : HUMP }).target === HUMP
            ? 'Automatic'
            : 'Predict',
        ),
    ];
    const formsByName = new Map();
    async function matchesForm() {
      const { name, text } = await save('Save the model');
      const { encoding, provenance } = JSON.parse(text);
      expect({ target: encoding.output.targets[0].name, seed: provenance.options.seed ?? 0 }).toEqual(form);
      expect(formsByName.get(name) ?? form).toEqual(form);
      formsByName.set(name, { ...form });
    }
    for (let round = 0; round < 3; round++) {
      for (let step = 0; step < 8; step++) {
        await changes[random.below(changes.length)]();
        if (await page.evaluate(() => document.querySelector('#verdict').hasChildNodes())) await matchesForm();
      }
      await changes[0]();
      await user.until('#verdict .verdict');
      await matchesForm();
    }
    expect(formsByName.size).toBeGreaterThan(1);
    await set('Seed', '5');
    expect([await text('#verdict'), await text('#export')]).toEqual(['', '']);
    if (name === 'chromium') await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0);
  });

  test('the race is of the last problem chosen, is drawn as it goes on one scale, and can be stopped', async () => {
    const { page, set, until, text, save } = await open(PHONE);
    await page.focus('#problem');
    await set('Or a problem from the papers', 'Four regions');
    for (let press = 0; press < 4; press++) await page.keyboard.press('ArrowUp');
    await until('#live', 'Plain training');
    const score = () => text('.score');
    const baseline = await score();
    await expect.poll(score, { timeout: 120_000 }).not.toBe(baseline);
    await page.evaluate('scrollTo(0, 1e4)');
    expect(
      await page.$eval('#fit', (own) => [own.textContent, own.getBoundingClientRect().bottom <= innerHeight]),
    ).toEqual(['Stop', true]);
    await page.click('#fit');
    await until('#check', 'stopped early');
    const scales = await page.$$eval('#check .racer', (all) =>
      all.map((own) => [...own.querySelectorAll('.up')].map(({ innerHTML }) => innerHTML)),
    );
    expect(scales[0]).toHaveLength(2);
    expect(scales[1]).toEqual(scales[0]);
    const saved = await save('Save the model');
    expect(saved.name).toBe('three_notch_y_hidden_16.model.json');
    expect(JSON.parse(saved.text).encoding.inputs).toMatchObject([{ max: expect.closeTo(4.5, 1) }]);

    await page.$eval('#fit', (own) => [own.focus(), own.click(), own.click()]);
    await until('#fault', 'there is no model');
    expect(await text('#verdict')).toBe('');
  });
});

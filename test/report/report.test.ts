import { dot } from '@observablehq/plot';
import fc from 'fast-check';
import { DOMParser, parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { inspect } from '../../src/api/inspect.ts';
import { report } from '../../src/api/report.ts';
import { resultOf } from '../../src/api/result.ts';
import { inspectionLines } from '../../src/cli/inspection.ts';
import { summaryLines } from '../../src/cli/summary.ts';
import { Random } from '../../src/core/random.ts';
import { describeNetworks } from '../../src/core/words.ts';
import { features, outputWidth } from '../../src/data/encoding.ts';
import { prepare } from '../../src/data/prepare.ts';
import { tableOfRows } from '../../src/data/rows.ts';
import { spreadWeights } from '../../src/network/initialise.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { fitsPlot } from '../../src/papers/experiments/plots.ts';
import { mapPoints } from '../../src/papers/experiments/problems.ts';
import { chart } from '../../src/report/chart/chart.ts';
import { cloud } from '../../src/report/chart/marks.ts';
import { html } from '../../src/report/page.ts';
import { svg, svgSheet } from '../../src/report/svg.ts';
import { csv, times, workspace } from '../support/cli.ts';
import { read } from './read.ts';

/** The result of a fit whose network is random. */
function untrained(rows, recipe = {}, trained = {}) {
  const prepared = prepare(tableOfRows(rows).table, recipe);
  const { encoding } = prepared;
  const network = denseNetwork([features(encoding).length, 3, outputWidth(encoding)]);
  const members = [{ network, weights: spreadWeights(network, new Random(1)).map((weight) => weight || 0.5) }];
  const stop = { code: 'budget', message: 'the budget is spent.' };
  return resultOf(prepared, { encoding, members, stop, notes: [], trace: [], ...trained }, recipe, nodePlatform);
}

async function pageOf(rows, recipe = {}, trained = {}) {
  const result = untrained(rows, recipe, trained);
  return { ...result, ...read(await report(result, rows)) };
}

const random = new Random(0);
const rowsOf = (make, count = 60) => times(count, () => make(random.uniform(1, 2), random.uniform(), random.uniform()));
const side = (value) => (value > 0.5 ? 'high' : 'low');

test.each([
  ['one input', (a) => ({ a, y: a * a }), {}, ['The fit', 'Errors']],
  ['relative errors', (a) => ({ a, y: a * a }), { relative: true }, ['The fit', 'Errors']],
  ['two inputs', (a, b) => ({ a, b, y: a * b }), {}, ['The fit', 'Errors', 'What each input does']],
  ['a category', (a, b) => ({ a, b: side(b), y: a * b }), {}, ['The fit', 'Errors', 'What each input does']],
  ['only a category', (a, b) => ({ b: side(b), y: a }), {}, ['Errors', 'What each input does']],
  ['missing cells', (a, b) => ({ a: b > 0.8 ? null : a, b, y: a }), {}, ['The fit', 'Errors', 'What each input does']],
  ['a constant target', (a) => ({ a, y: 3 }), {}, ['The fit', 'Errors']],
  ['huge and tiny values', (a, b) => ({ a: a * 1e-30, y: b * 1e30 }), {}, ['The fit', 'Errors']],
  ['two targets', (a, b, c) => ({ a, b, c, y: a, z: b }), { target: ['y', 'z'] }, ['Errors', 'What each input does']],
  ['classes of one input', (_, b) => ({ b, y: side(b) }), {}, ['The fit', 'Errors']],
  ['classes of two inputs', (a, b) => ({ a, b, y: side(b) }), {}, ['The fit', 'Errors', 'What each input does']],
])('the report draws %s, verdict first', async (_, make, recipe, sections) => {
  const { markup, document, texts } = await pageOf(rowsOf(make), recipe);
  expect(document.querySelector('h1').nextElementSibling.className).toContain('verdict');
  const varying = ['The fit', 'Errors', 'What each input does'];
  expect(texts('h2').filter((title) => varying.includes(title))).toEqual(sections);
  expect(texts('details:not([open]) h3')).toEqual([expect.stringContaining('Rank')]);
  expect(markup).not.toMatch(/NaN|undefined|Infinity|\[object/);
  expect(markup).not.toMatch(/<script|<link|src=|href=/);
});

test('the worst rows are the worst, by their place in the source, without rows that training left out', async () => {
  const rows = rowsOf((a, b) => ({ a, w: 1, y: b }));
  Object.assign(rows[3], { y: null });
  Object.assign(rows[5], { y: 90, w: 0 });
  const { model, texts, section } = await pageOf(rows, { weight: 'w' });
  const sizes = rows.map((row) => (row.y === null || row.w === 0 ? 0 : Math.abs(model.predict(row).y - row.y)));
  const worst = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]).slice(0, 10);
  expect(texts('td:first-child', section('Worst rows'))).toEqual(worst.map((row) => `row ${row + 1}`));
  expect(Math.abs(Number(texts('td:nth-child(4)', section('Worst rows'))[0])) / sizes[worst[0]]).toBeCloseTo(1, 2);
});

test('the confusion matrix counts rows by actual and predicted class', async () => {
  const rows = rowsOf((a, b, c) => ({ a, b, c, y: c > 0.3 ? 'p' : 'q' }));
  const { model, texts } = await pageOf(rows);
  const count = ([actual, given]) => rows.filter((row) => row.y === actual && model.predict(row).y === given).length;
  const counts = ['pp', 'pq', 'qp', 'qq'].map(count).filter(Boolean);
  expect(counts.length).toBeGreaterThan(2);
  expect(texts('.matrix td span').map(Number)).toEqual(counts);
});

test('the learning curve of one network marks re-seeding and draws λ', async () => {
  const trace = times(30, (step) => ({
    step,
    loss: 2 ** -step,
    lambda: 1e6 / 2 ** step,
    event: step % 10 === 9 ? 'reseed' : undefined,
  }));
  const stop = { code: 'budget', message: 'the budget is spent.' };
  const rows = rowsOf((a) => ({ a, y: a }));
  const { texts } = await pageOf(rows, { method: 'gdc' }, { trace, stop });
  expect(texts('details b')).toEqual(expect.arrayContaining(['Learning curve.', 'The tilt.']));
  expect(texts('details .key li')).toContain('units re-seeded');
  // The default method's trace runs through many candidates, and says nothing of the model.
  expect((await pageOf(rows, {}, { trace, stop })).texts('details b')).not.toContain('Learning curve.');
});

test("users' names stay text", async () => {
  const [name, label] = ['</text><u>"x"&amp;', "<u a='b'>"];
  const rows = rowsOf((a, b) => ({ [name]: a, b, [`${name}!`]: b > 0.5 ? label : '</svg><u>' }));
  const { document, texts } = await pageOf(rows, {}, { notes: [`Left out ${JSON.stringify(name)}.`] });
  expect(document.querySelectorAll('u')).toHaveLength(0);
  expect(texts('td')).toContain(name);
  expect(texts('.name, .key li')).toEqual(expect.arrayContaining([name, label]));
  expect(texts('body')[0]).not.toContain('\\');
});

test('any text survives the template and an SVG file', () => {
  const unit = fc.constantFrom(...'<>&"\'ab;#/λ');
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1 }), (text) => {
      const paragraph = parseHTML(html`<p title="${text}">${[text, false, undefined]}</p>`.markup).document.firstChild;
      expect([paragraph.textContent, paragraph.getAttribute('title')]).toEqual([text, text]);
      const file = svg({
        x: { label: text, labelArrow: false },
        color: { legend: true },
        marks: [dot([1], { x: [1], fill: [text] })],
      });
      const shown = [...new DOMParser().parseFromString(file, 'image/svg+xml').querySelectorAll('text')];
      expect(shown.filter(({ textContent }) => textContent === text)).toHaveLength(2);
    }),
  );
});

test("an experiment's plot says what it shows, on paper of its own", () => {
  const results = [{ error: 0, map: mapPoints('one-notch').map(() => 0.5) }];
  const file = svgSheet(fitsPlot([{ label: 'MSE', problem: 'one-notch', results }]));
  const picture = new DOMParser().parseFromString(file, 'image/svg+xml').documentElement;
  const texts = [...picture.querySelectorAll('text')].map(({ textContent }) => textContent);
  expect(texts.slice(0, 3)).toEqual([expect.stringContaining('median error'), 'Target', 'Fit']);
  expect(['fill', 'width'].map((name) => picture.firstElementChild.getAttribute(name))).toEqual([
    '#fff',
    picture.getAttribute('width'),
  ]);
});

test('each target has its own ranking of the inputs, in the report and in inspect', async () => {
  const rows = rowsOf((a, b) => ({ a, b, y: a, z: b }));
  const members = [{ network: denseNetwork([2, 2]), weights: Float64Array.of(1, 0, 0, 0, 1, 0) }];
  const { model, section, texts } = await pageOf(rows, { target: ['y', 'z'] }, { members });
  const [forY, forZ] = section('What each input does').querySelectorAll('figure');
  expect([forY, forZ].map((own) => [texts('b', own)[0], texts('.name', own).join('').slice(0, 2)])).toEqual([
    [expect.stringMatching(/for .y/), 'ab'],
    [expect.stringMatching(/for .z/), 'ba'],
  ]);
  expect(inspectionLines(await inspect(model, rows)).join(' ')).toMatch(/On "y" +"a": 100%.*On "z" +"b": 100%/);
});

test('rows with no held-out error are counted, and a held-out error below the training error is explained', async () => {
  const rows = rowsOf((a, b) => ({ a, b, y: a * b }));
  const heldOut = { rows: Int32Array.from(times(20, (row) => row)), outputs: new Float64Array(20) };
  const constantAt = (bias) => [{ network: denseNetwork([2, 1]), weights: Float64Array.of(0, 0, bias) }];
  const { section, markup, summary } = await pageOf(rows, {}, { heldOut, members: constantAt(5) });
  expect(section('The fit').textContent).toContain('Not drawn: 40 rows');
  expect(section('Errors').textContent).toContain('40 rows have no held-out error');
  for (const text of [markup, summaryLines(summary).join(' ')]) expect(text).toContain('below the training error');
  const usual = untrained(
    rows,
    {},
    { heldOut: { ...heldOut, outputs: heldOut.outputs.fill(5) }, members: constantAt(0) },
  );
  expect(summaryLines(usual.summary).join(' ')).not.toContain('below the training error');
});

test.each([
  [['2-5-1', '2-5-1'], 'a blend of 2 × 2-5-1'],
  [['2-5-1', '2-1', '2-5-1', '2-3-1'], 'a blend of 2 × 2-5-1, 2-1 and 2-3-1'],
  [[...'abcdefg'], 'a blend of a, b, c, d, e and 2 more kinds'],
])('the networks %j are named in one phrase', (networks, phrase) => expect(describeNetworks(networks)).toBe(phrase));

test('a plot of 100,000 rows is small and keeps a lone outlier', () => {
  const [x, y] = [0, 1].map(() => Float64Array.from({ length: 100_000 }, () => random.uniform()));
  [x[77], y[77]] = [4, 4];
  const scale = { label: '', low: 0, high: 4, kind: 'linear' };
  const { markup } = chart({ title: '', about: '', x: scale, y: scale, marks: [cloud(x, y, 'blue')] });
  expect(markup.length).toBeLessThan(50_000);
  expect(markup).toContain('M1000,0h');
});

test('fit --report writes the page', () => {
  const { tightfit, read: readFile } = workspace({
    'runs.csv': csv(
      ['x', 'y'],
      times(40, (i) => [i / 8, Math.sin(i / 8)]),
    ),
  });
  expect(tightfit('fit runs.csv --hidden 3 --effort quick --threads 1 --report fit.html').status).toBe(0);
  expect(readFile('fit.html')).toMatch(/<title>runs\.csv<\/title>.*<td class="figure">line \d+<\/td>/s);
});

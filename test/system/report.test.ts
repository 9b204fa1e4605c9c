import { afterAll, describe, expect, test } from 'vitest';
import { fit, report } from '../../dist/main.js';
import { readTable } from '../../dist/node.js';
import { times } from '../support/cli.ts';
import { BROWSERS, launchBrowser, layoutFaults } from '../support/pages.ts';

const file = (name) => readTable(`test/fixtures/pages/${name}.csv`);
const wide = (row, at) => [`a_sensor_with_a_long_name_and_no_spaces_${at}`, 1e7 + Math.sin(row * (at + 1.3)) / 1000];
const TABLES = {
  'long names': [await file('long-names')],
  'similar names': [await file('similar-names')],
  'ten megahertz': [await file('ten-megahertz'), { tolerance: 0.01 }],
  dates: [await file('dates')],
  decades: [await file('decades'), { relative: true }],
  'twenty machines': [await file('twenty-machines')],
  'many digits': [times(60, (row) => Object.fromEntries(times(9, (at) => wide(row, at))))],
  'many classes': [times(150, (row) => ({ x: Math.sin(row), y: `A class with a long name, number ${row % 15}` }))],
};
const pages = {};
for (const [name, [rows, options]] of Object.entries(TABLES))
  pages[name] = await report(await fit(rows, { hidden: 3, effort: 'quick', threads: 1, ...options }), rows);

/** Firefox cannot be told to lay a page out for paper, so the page is told. A4 less its margins is 700 pixels wide. */
const onPaper = (page) =>
  page.replaceAll('@media screen', '@media print and (width: 0)').replace('@media print {', '@media all {');

describe.each(BROWSERS)('in %s', async (name) => {
  const browser = await launchBrowser(name);
  const page = await browser.newPage();
  afterAll(() => browser.close());

  async function faultsOf(markup, width, mayScroll) {
    await page.setViewport({ width, height: 800 });
    await page.setContent(markup.replace('<details', '<details open'));
    return page.evaluate(layoutFaults, mayScroll);
  }

  test.each(Object.keys(TABLES))(
    'no label of a report on %s is tiny, cut or overlapped, and its tables fit A4',
    async (table) => {
      expect(await faultsOf(pages[table], 390, true)).toEqual([]);
      expect(await faultsOf(pages[table], 1000, true)).toEqual([]);
      expect(await faultsOf(onPaper(pages[table]), 700, false)).toEqual([]);
    },
  );

  test('the check finds each kind of fault', async () => {
    const spoilt = pages.dates.replace(
      '</style>',
      '.across span { left: 100% !important } .key { font-size: 9px }</style>',
    );
    const kinds = (await faultsOf(spoilt, 390, true)).map((fault) => fault.split(':')[0]);
    expect(kinds).toEqual(expect.arrayContaining(['tiny', 'cut', 'overlap']));
  });
});

test('names are whole, and the one machine that differs is drawn and named', () => {
  for (const sensor of [1, 2])
    expect(pages['similar names']).toContain(`"name">Coolant temperature sensor ${sensor} (°C)<`);
  expect(pages['twenty machines'].match(/<ul class="key">.*?<\/ul>/)[0].match(/Machine \d+/g)).toEqual(['Machine 18']);
});

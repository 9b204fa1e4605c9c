// Types rows into exported workbooks, fills the formulas down, and has LibreOffice calculate them.
import { readFileSync } from 'node:fs';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { exportModel } from '../../src/api/export.ts';
import { cellXml, columnName } from '../../src/export/excel/workbook.ts';
import { workspace } from '../support/cli.ts';
import { defaultFit } from '../support/default-fit.ts';
import {
  blendModel,
  exactly,
  kernelModel,
  numberInput,
  rowsFor,
  smallImageModel,
  tableModel,
  tables,
} from '../support/export-models.ts';
import { run } from '../support/run-export.ts';

const SHEET = 'xl/worksheets/sheet1.xml';
const FIRST_ROW = 7;

const typed = (value, place) => (Number.isNaN(value) ? '' : cellXml({ value }, place));

/** Puts these inputs in place of the examples, with the first example's formulas and no stored results. */
function filledDown(workbook, rows, columns = Infinity) {
  const files = unzipSync(workbook);
  const [, before, first, after] = new RegExp(`^(.*)<row r="${FIRST_ROW}">(.*?)</row>.*(</sheetData>.*)$`, 's').exec(
    strFromU8(files[SHEET]),
  );
  const formulas = Array.from(first.matchAll(/<c (r="\w+")[^>]*>(<f>.*?<\/f>)/g), ([, r, f]) => `<c ${r}>${f}</c>`)
    .slice(0, columns)
    .join('');
  const lines = rows.map((row, i) => {
    const inputs = row.map((value, j) => typed(value, `${columnName(j + 1)}${FIRST_ROW + i}`));
    const moved = formulas.replace(new RegExp(`(?<=[A-Z])${FIRST_ROW}\\b`, 'g'), FIRST_ROW + i);
    return `<row r="${FIRST_ROW + i}">${inputs.join('')}${moved}</row>`;
  });
  return zipSync({ ...files, [SHEET]: strToU8(before + lines.join('') + after) });
}

/** Each workbook's rows, from that of the names on and less the column of labels. A cell is its number or its text. */
function calculated(workbooks) {
  const names = workbooks.map((_, i) => `${i}.xlsx`);
  const space = workspace(Object.fromEntries(names.map((name, i) => [name, workbooks[i]])));
  const profile = `-env:UserInstallation=file://${space.path('profile')}`;
  run(space, 'soffice', [profile, '--headless', '--convert-to', 'xlsx', '--outdir', 'done', ...names]);
  return names.map((name) => {
    const files = unzipSync(readFileSync(space.path(`done/${name}`)));
    const shared = Array.from(strFromU8(files['xl/sharedStrings.xml']).matchAll(/<si>(.*?)<\/si>/gs), ([, xml]) =>
      parseHTML(`<p>${xml}</p>`)
        .document.querySelector('p')
        .textContent.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16))),
    );
    const cells = new Map();
    const cell = /<c r="(\w+)"[^>]*? t="(\w+)">(?:<f[^>]*>[^<]*<\/f>)?<v>([^<]*)/g;
    for (const [, place, type, value] of strFromU8(files[SHEET]).matchAll(cell))
      cells.set(place, type === 's' ? shared[value] : type === 'n' ? Number(value) : value);
    return (row, column) => cells.get(`${columnName(column + 1)}${FIRST_ROW + row}`);
  });
}

/** LibreOffice has one kind of line break. */
const asShown = (name) => name.replaceAll('\r', '\n');
const workbookOf = async (model) => (await exportModel(model, { to: 'excel' })).content;

test('a workbook agrees with predict, and keeps the names as text', async () => {
  const formulaLike = tableModel(3, [
    numberInput('=1+1'),
    { kind: 'category', name: '@SUM(1)', categories: ['=2+2', 'a*', 'ab', 'AB', '1-2', '_x0041_'] },
  ]);
  const cancelling = kernelModel({ inputs: 5, targets: 3, cancelling: 1e8 });
  const fitted = await defaultFit();
  const models = [...Object.values(tables), formulaLike, smallImageModel(), cancelling, fitted];
  const rows = models.map((model) => rowsFor(model, 12));
  const workbooks = await Promise.all(
    models.map(async (model, m) => {
      const { inputs } = model.data.encoding;
      const shown = rows[m].map((row) => row.map((value, i) => inputs[i].categories?.[value] ?? value));
      return filledDown(await workbookOf(model), shown);
    }),
  );
  for (const [m, at] of calculated(workbooks).entries()) {
    const { inputs, output } = models[m].data.encoding;
    const outputs = output.classes ?? output.targets.map(({ name }) => name);
    const names = [...inputs.map(({ name }) => name), ...outputs, 'Check'];
    expect(names.map((_, column) => at(-1, column))).toEqual(names.map(asShown));
    for (const [place, expected] of exactly(models[m], rows[m]).entries()) {
      const [row, j] = [Math.floor(place / outputs.length), place % outputs.length];
      const { min = 0, max = 1 } = output.targets?.[j] ?? {};
      expect(Math.abs(at(row, inputs.length + j) - expected) / (max - min), `model ${m}`).toBeLessThan(
        models[m] === fitted ? 1e-6 : models[m] === cancelling ? 1e-7 : 1e-12,
      );
      expect(at(row, names.length - 1)).toBe('ok');
    }
  }
});

test('a fault does not look like a reading', async () => {
  const empty = Number.NaN;
  const cases = [
    [[empty, 'iron', 30, 7], 'ok'],
    [[101, 'iron', 30, 7], 'out of range'],
    [[50, 'iron', -1, 7], 'out of range'],
    [[50, 'iron', empty, 7], 'missing input'],
    [[50, empty, 30, 7], 'missing input'],
    [[50, 'gold', 30, 7], 'bad input'],
    [['5..0', 'iron', 30, 7], 'bad input'],
  ];
  const rows = cases.map(([row]) => row);
  const workbook = await workbookOf(blendModel());
  const [at, withoutWorking] = calculated([filledDown(workbook, rows), filledDown(workbook, rows, 3)]);
  expect([withoutWorking(0, 4), withoutWorking(0, 6)]).toEqual(['#N/A', 'fill the grey too']);
  for (const [row, [, check]] of cases.entries()) {
    expect(at(row, 6)).toBe(check);
    const expected = { 'missing input': '#N/A', 'bad input': '#VALUE!' }[check] ?? expect.any(Number);
    expect([at(row, 4), at(row, 5)]).toEqual([expected, expected]);
  }
});

import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { parseImages, parseTable } from '../../src/api/read.ts';
import { encode } from '../../src/data/encode.ts';
import { rawInputs } from '../../src/data/match.ts';
import { prepare } from '../../src/data/prepare.ts';
import { Table } from '../../src/data/table.ts';
import { readTable, readTestImages } from '../../src/node/read-table.ts';
import { times, workspace } from '../support/cli.ts';
import { contents, idx, inPieces, prepared, read } from '../support/tables.ts';

const fixture = (name) => readFileSync(`test/fixtures/tables/${name}`);
const CSV = 'day,load,metal,strain\n2024-01-31,1.5,steel,10\n2024-02-29,,brass,2500\n2024-03-01,-0.25,steel,7\n';
const NAMES = ['day', 'load', 'metal', 'strain'];
const ROWS = [
  ['2024-01-31', 1.5, 'steel', 10],
  ['2024-02-29', null, 'brass', 2500],
  ['2024-03-01', -0.25, 'steel', 7],
];
const records = ROWS.map((row) => Object.fromEntries(row.map((cell, index) => [NAMES[index], cell])));
const columns = (wrap) => Object.fromEntries(NAMES.map((name, index) => [name, wrap(ROWS.map((row) => row[index]))]));
const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');

function withFarCell(cell) {
  const files = unzipSync(fixture('two-tables.xlsx'));
  const name = 'xl/worksheets/sheet2.xml';
  const sheet = strFromU8(files[name]).replace('</sheetData>', `<row r="1048576">${cell}</row></sheetData>`);
  return zipSync({ ...files, [name]: strToU8(sheet) });
}

test.each([
  ['JSON records', JSON.stringify(records, null, 2)],
  ['JSON records in a wrapper', JSON.stringify({ count: 3, rows: records })],
  ["JSON with Python's NaN", JSON.stringify(records).replace('null', 'NaN')],
  ['JSON columns', JSON.stringify(columns((cells) => cells))],
  ['JSON columns keyed by row', JSON.stringify(columns((cells) => ({ ...cells })))],
  ['JSON split', JSON.stringify({ columns: NAMES, index: [0, 1, 2], data: ROWS })],
  ['JSON arrays', JSON.stringify([NAMES, ...ROWS])],
  ['JSON Lines with a key left out', jsonLines(records).replace('"load":null,', '')],
  ['JSON Lines of arrays, gzipped', gzipSync(jsonLines([NAMES, ...ROWS]))],
  ['a workbook with a cover, a title, units and a number as text', fixture('cover-and-data.xlsx')],
  ['a workbook with a far cell that is only formatted', withFarCell('<c r="XFD1048576" s="0"/>'), { sheet: 2 }],
  ['a sheet by name', fixture('two-tables.xlsx'), { sheet: 'hot' }],
  ['a sheet by position', new Blob([fixture('two-tables.xlsx')]), { sheet: '2' }],
  ['Parquet in two row groups, with an index and lists', fixture('runs.parquet'), {}, { ignore: 'tags' }],
])('%s gives what its CSV twin gives', async (_, bytes, reading = {}, options = {}) => {
  const [{ encoding, examples }, twin] = [prepare(await parseTable(bytes, reading), options), await prepared(CSV)];
  expect({ encoding, examples }).toEqual({ encoding: twin.encoding, examples: twin.examples });
});

test('a key that the first record lacks does not become the target', async () => {
  expect((await read('{"a":1,"y":2}\n{"a":3,"b":4,"y":5}')).map(([name]) => name)).toEqual(['a', 'b', 'y']);
});

function zipThatClaims(size) {
  const zip = Buffer.from(zipSync({ 'sheet.xml': new Uint8Array(1) }, { level: 0 }));
  zip.writeUInt32LE(size, zip.indexOf('PK\x01\x02') + 24);
  return zip;
}

test.each([
  [fixture('two-tables.xlsx'), {}, /"Cold", "Hot". Choose one with --sheet/],
  [fixture('two-tables.xlsx'), { sheet: 'Warm' }, /no sheet "Warm"/],
  [fixture('two-tables.xlsx').subarray(0, 900), {}, /no readable .xlsx/],
  [zipThatClaims(2e9), {}, /more than 500,000,000 bytes/],
  [fixture('runs.parquet').subarray(0, 300), {}, /not a readable Parquet file/],
  [fixture('runs.parquet'), {}, /row 1, column "tags"/],
  [withFarCell('<c r="XFD1048576"><v>1</v></c>'), {}, /reaches to XFD1048576.*Delete/],
  [CSV, { sheet: 1 }, /not a workbook/],
  [CSV, { withHidden: true }, /not a workbook, so --with-hidden does not apply/],
  ['[{"x":1,"y":2}]', { delimiter: ';' }, /is JSON, so --delimiter does not apply/],
  [fixture('hidden.xlsx'), { encoding: 'utf-16le' }, /is a workbook, so --encoding does not apply/],
  [fixture('range.parquet'), { header: 2 }, /is a Parquet file, so --header does not apply/],
  ['{"x":1,"y":2}\n{"x":3,"y":4}\n{"x":5,}\n', {}, /line 3 is not valid JSON/],
  ['{"x":[1,2],"y":[1]}', {}, /2 values in "x"/],
  [idx([2, 2, 2], [1, 2, 3]), {}, /should hold 8 bytes of images, and holds 3/],
  [idx([4e9, 28, 28], []), {}, /more than 10,000,000 rows/],
  [idx([3], [1, 2, 3]), {}, /not an IDX file of images/],
])('a damaged or doubtful file is refused: %#', (bytes, options, message) =>
  expect(read(bytes, options)).rejects.toThrow(message),
);

const IMAGES = idx([3, 1, 2], [0, 200, 0, 100, 0, 0]);
const LABELS = idx([3], [10, 2, 10]);

test('an IDX folder gives classes, and pixels that share one scale and keep their zeros', async () => {
  const { folder, path, write } = workspace({
    'train-images-idx3-ubyte.gz': gzipSync(IMAGES),
    'train-labels-idx1-ubyte': LABELS,
  });
  expect(await readTestImages(folder)).toBeUndefined();
  write('t10k-images-idx3-ubyte', idx([1, 1, 2], [5, 6]));
  const { encoding, examples, shape } = prepare(await readTable(folder), {});
  expect(shape).toEqual({ height: 1, width: 2, channels: 1 });
  expect(encoding.output).toMatchObject({ task: 'classify', classes: ['2', '10'] });
  const { x, y } = encode(encoding, examples, { single: true });
  expect([...x]).toEqual([0, 1, 0, 0.5, 0, 0]);
  expect([...y]).toEqual([0, 1, 1, 0, 0, 1]);
  const unlabelled = await readTable(path('t10k-images-idx3-ubyte'));
  expect(rawInputs(unlabelled, encoding).map((pixel) => pixel[0])).toEqual([5, 6]);
  expect(() => prepare(unlabelled, {})).toThrow('no labels');
  await expect(readTestImages(folder)).rejects.toThrow('no t10k-labels-idx1-ubyte');
  write('t10k-labels-idx1-ubyte', LABELS);
  await expect(readTestImages(folder)).rejects.toThrow('3 labels for 1 image');
});

test('--shape makes pixels of a table, constant ones too', async () => {
  const file = 'a,b,kind\n0,200,p\n0,100,q\n';
  const { encoding, examples } = await prepared(file, { shape: '1x2' });
  expect([...encode(encoding, examples).x]).toEqual([0, 1, 0, 0.5]);
  await expect(prepared(file, { shape: '2x2' })).rejects.toThrow('has 4 pixels, and f has 2 inputs');
  const { encoding: wide } = prepare(await parseImages(IMAGES, LABELS), {});
  await expect(async () => rawInputs(await parseTable(idx([1, 1, 3], [1, 2, 3])), wide)).rejects.toThrow('3 pixels');
});

test('a table survives postMessage, and its subsets keep their lines', async () => {
  const part = Table.from(structuredClone(await parseTable(CSV))).take([2, 0]);
  expect(contents(part).slice(1, 3)).toEqual([
    ['load', [-0.25, 1.5]],
    ['metal', ['steel', 'steel']],
  ]);
  expect(part.placeOf(0)).toBe('line 4');
});

test.each([1, 7, 200, 5000])('images that arrive %d bytes at a time keep their order', async (size) => {
  const pixel = (image, at) => (7 * image + 31 * at) % 256;
  const bytes = idx(
    [150, 2, 3],
    times(900, (i) => pixel(Math.floor(i / 6), i % 6)),
  );
  expect(await read(inPieces(bytes, size))).toEqual(
    times(6, (at) => [`pixel${at + 1}`, times(150, (i) => pixel(i, at))]),
  );
});

test.each([
  ['rpm \\ load,0,12.5\n800,1,2\n1600,3,\n', ['rpm', 'load']],
  ['Spark map\n\nrpm\\load;0;12,5\n800;1;2\n1600;3;\n', ['rpm', 'load']],
  [',0,12.5\n800,1,2\n1600,3,\n', ['row', 'column']],
  ['0 0 12.5\n800 1 2\n1600 3 NaN\n', ['row', 'column']],
])('a grid gives a row for each cell: %j', async (text, [down, across]) => {
  expect(await read(text, { grid: true })).toEqual([
    [down, [800, 800, 1600, 1600]],
    [across, [0, 12.5, 0, 12.5]],
    ['value', [1, 2, 3, Number.NaN]],
  ]);
});

test('a grid names a heading or a cell that is no number', async () => {
  await expect(read('rpm,0,high\n800,1,2\n', { grid: true })).rejects.toThrow(/heading "high"/);
  await expect(read('rpm\\load,0,5\n800,1,2\n900,3,x\n950,3,4\n', { grid: true })).rejects.toThrow(/line 3.*"x"/);
});

const printed = (top, rows = 12) =>
  `${top}\n${times(rows, (row) => [row + 1, ...times(4, (at) => row * at + 0.5)].join()).join('\n')}`;

test('a corner that names two inputs makes a grid, unless it is turned off', async () => {
  const { encoding, notes } = await prepared(printed('rpm \\ Nm,10,20,30,40'));
  expect([encoding.inputs.map(({ name }) => name), notes]).toEqual([
    ['rpm', 'Nm'],
    [expect.stringContaining('Read as a lookup table')],
  ]);
  expect(await read(printed('rpm \\ Nm,10,20,30,40'), { grid: false })).toHaveLength(5);
  expect(await read(printed('a\\b,c,d,e,f'))).toHaveLength(5);
});

test.each([
  'rpm,10,20,30,40',
  'rpm/Nm,40,30,-2.5,-10',
  ',10,20,30,40',
  'T,"0,5","1,5",2,3',
  'rpm,5 Nm,10 Nm,15 Nm,20 Nm',
])('a table under %s may be a grid, so the fit asks unless it has a target', async (top) => {
  await expect(prepared(printed(top))).rejects.toThrow(/lookup table.*--grid.*--target/);
  expect((await prepared(printed(top), { target: 3 })).examples.rows).toBeGreaterThan(11);
});

test.each(['0,1,2,3,4', ',0,1,2,3', '400,402,404,406,fat'])('a table under %s is no grid', async (top) => {
  const rows = times(6, (row) => [row, ...times(4, (at) => Math.sin(row + at))].join());
  expect((await prepared([top, ...rows].join('\n'))).examples.rows).toBe(6);
});

// The fixtures were written by pandas, openpyxl and XlsxWriter.
import { readFileSync } from 'node:fs';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { afterEach, expect, test, vi } from 'vitest';
import { parseTable } from '../../src/api/read.ts';
import { read } from '../support/tables.ts';

const fixture = (name) => readFileSync(`test/fixtures/tables/${name}`);
const latin1 = (text) => Buffer.from(text, 'latin1');
afterEach(() => vi.unstubAllEnvs());

function edited(name, part, from, to) {
  const parts = unzipSync(fixture(name));
  expect(strFromU8(parts[part])).toContain(from);
  return zipSync({ ...parts, [part]: strToU8(strFromU8(parts[part]).replace(from, to)) });
}

function npy(type, shape, values, order = 'False') {
  const header = `{'descr': ${type}, 'fortran_order': ${order}, 'shape': (${shape}), }`.padEnd(117);
  return Buffer.concat([latin1(`\x93NUMPY\x01\0\x76\0${header}\n`), new Uint8Array(values.buffer)]);
}

const TIMES = ['2024-01-31 06:30:00.000100', '1969-12-31 23:59:59.999999', '2024-02-01 00:00:00.123456'];
const DAYS = 'day,clock,y\n2024-01-31 06:30,06:30,1.5\n2024-07-01 10:10:01,10:10:01,2\n2024-07-02,23:59,4';

test.each([
  [
    'Parquet with named indexes, microseconds and times of day',
    () => fixture('indexed.parquet'),
    `when,rig,clock,y\n${TIMES[0]},a,06:30,1.5\n${TIMES[1]},b,,2\n${TIMES[2]},a,23:59:59.250001,4`,
  ],
  ['Parquet with a range index', () => fixture('range.parquet'), 't,y\n10,1.5\n15,2\n20,4'],
  [
    'Parquet with unnamed times',
    () => fixture('unnamed-times.parquet'),
    `,y\n${TIMES[0]},1.5\n${TIMES[1]},2\n${TIMES[2]},4`,
  ],
  ['the 1904 epoch', () => fixture('epoch-1904.xlsx'), DAYS],
  ['the 1904 epoch, spelled true', () => edited('epoch-1904.xlsx', 'xl/workbook.xml', '1904="1"', '1904="true"'), DAYS],
  ['ISO dates', () => fixture('iso-dates.xlsx'), DAYS],
  ['a chart tab, and hidden sheets, rows and columns', () => fixture('hidden.xlsx'), 'x,y\n1,10\n3,30'],
  ['the second tab that shows', () => fixture('hidden.xlsx'), 'x,y\n1,10\n3,30', { sheet: 2 }],
  ['a hidden sheet by name', () => fixture('hidden.xlsx'), 'x,a\n1,9\n2,9\n3,9', { sheet: 'Old <1> & 2' }],
  [
    'hidden cells on request',
    () => fixture('hidden.xlsx'),
    'x,a,b,y,helper\n1,9,9,10,7\n2,9,9,20,7\n3,9,9,30,7',
    { sheet: 3, withHidden: true },
  ],
  ['a sheet with rows to skip', () => fixture('hidden.xlsx'), '3,30', { skip: 2 }],
  ['a NumPy matrix', () => npy("'<f8'", '2, 3', Float64Array.of(1, 2, 3, 4.5, Number.NaN, 6)), '1,2,3\n4.5,,6'],
  ['one in Fortran order', () => npy("'<i8'", '2, 2', BigInt64Array.of(1n, 2n, 3n, 4n), 'True'), '1,3\n2,4'],
  ['a NumPy vector', () => npy("'<f4'", '2,', Float32Array.of(0.5, 2)), '0.5\n2'],
])('%s: as the CSV twin, in any time zone', async (_, bytes, twin, options = {}) => {
  vi.stubEnv('TZ', 'America/New_York');
  expect(await read(bytes(), options)).toEqual(await read(twin));
});

test('hidden cells are counted in a note, and rows keep their numbers', async () => {
  const table = await parseTable(fixture('hidden.xlsx'));
  expect([table.notes[1], table.placeOf(1)]).toEqual([
    'Left out 1 hidden row and 3 hidden columns; --with-hidden changes that.',
    'row 4',
  ]);
});

const zipOf = (name) => zipSync({ [name]: new Uint8Array(1) });

test.each([
  [latin1('MATLAB 5.0 MAT-file, Platform: posix\0\x01IM\xff'), /MATLAB.*writematrix/],
  [latin1('\0\0\0\0\x04\0\0\0\x03\0\0\0\0\0\0\0\x02\0\0\0a\0\xff'), /MATLAB/],
  [latin1('\x89HDF\r\n\x1a\n'), /HDF5.*h5py/],
  [latin1('\x89PNG\r\n\x1a\n'), /PNG picture/],
  [latin1('\xff\xd8\xff\xe0'), /JPEG picture/],
  [latin1('%PDF-1.7\n%\xe2\xe3'), /PDF/],
  [latin1('\x80\x04\x95'), /pickle/],
  [latin1('\x07\xff\0\0\0\0\0\x01'), /binary file/],
  [latin1('Freq.\tV(out)\r\n1.0e+00\t(-1.3e-02dB,-3.2e+00\xb0)\r\n'), /LTspice AC/],
  ['Freq.\tV(out)\nStep Information: R=1K\n1.0e+00\t9.9e-01,-3.2e-02\n', /LTspice AC/],
  ['-1 1:0.134 2:-1\n1 1:0.847 2:0\n', /LIBSVM/],
  ['3 1:12 2:7\n1 1:30 2:9\n', /LIBSVM/],
  ['@attribute a real\n@attribute b real\n@data\n{0 1.5, 1 2}\n', /sparse ARFF/],
  ['<?xml version="1.0"?>\n<svg></svg>', /SVG picture/],
  [zipOf('a.npy'), /\.npz.*numpy\.save/],
  [zipOf('content.xml'), /OpenDocument/],
  [npy("'<c16'", '1,', Float64Array.of(1, 2)), /complex/],
  [npy("'>f8'", '1,', Float64Array.of(1)), /big-endian/],
  [npy("[('x', '<f8')]", '1,', Float64Array.of(1)), /records/],
  [npy("'<f8'", '1, 1, 1', Float64Array.of(1)), /3 dimensions/],
  [npy("'<f8'", '2, 2', Float64Array.of(1)), /does not match its shape/],
])('a format that is not read is refused by name, with no word of --encoding: %#', async (bytes, name) => {
  const message = await read(bytes).catch((error) => error.message);
  expect(message).toMatch(name);
  expect(message).not.toContain('--encoding');
});

test.each([
  'BMI,y\n1,2',
  'CDF,y\n1,2',
  'ORC,root\n1,2',
  'Freq.\tgain\n1\t0,5',
  '1 06:30\n2 07:30',
  'Title: runs\nx,y\n1,2',
])('%j only starts like another format', async (text) => expect(await read(text)).toHaveLength(2));

import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { parseImages, parseTable } from '../../src/api/read.ts';
import { InputError } from '../../src/core/errors.ts';
import { prepare } from '../../src/data/prepare.ts';
import { times } from '../support/cli.ts';
import { contents, idx, inPieces, read } from '../support/tables.ts';

const holds = (property, numRuns) => fc.assert(property, { seed: 1, numRuns });
const onlyInputErrors = (promise) =>
  promise.catch((error) => {
    if (!(error instanceof InputError)) throw error;
  });

const numeral = fc.oneof(
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
  fc.stringMatching(/^[+-]?[0-9]{1,18}(\.[0-9]{0,18})?([eE][+-]?[0-9]{1,2})?$/),
);
const word = fc.stringMatching(/^k[a-z é,;"\t\n|😀]{0,6}z$/u);
const dialect = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|', ' '),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  quotes: fc.boolean(),
  comma: fc.boolean(),
  packed: fc.boolean(),
  piece: fc.integer({ min: 61, max: 5000 }),
  // Past the first thousand lines, another parser takes over.
  lead: fc.constantFrom(3, 3, 1000),
});

test('any table comes back exactly, in any dialect, however its bytes are cut', () =>
  holds(
    fc.asyncProperty(fc.array(fc.tuple(numeral, word, numeral), { maxLength: 30 }), dialect, async (own, style) => {
      const rows = [...times(style.lead, (row) => [`${row}.5`, 'kz', '0.25']), ...own];
      const spelled = rows.map((row) =>
        row.map((cell, at) => (style.comma && at !== 1 ? cell.replace('.', ',') : cell)),
      );
      const quotes = (cell) => style.quotes || cell.includes('\t');
      const text = Papa.unparse([['a', 'kind', 'b'], ...spelled], { ...style, quotes });
      const bytes = style.packed ? gzipSync(text) : Buffer.from(text);
      expect(await read(inPieces(bytes, style.piece))).toEqual([
        ['a', rows.map((row) => Number(row[0]))],
        ['kind', rows.map((row) => row[1])],
        ['b', rows.map((row) => Number(row[2]))],
      ]);
    }),
    120,
  ));

test('one stray word, wherever it is, is named by line and column', () =>
  holds(
    fc.asyncProperty(
      fc.integer({ min: 3, max: 12 }),
      fc.nat(),
      fc.nat(2),
      fc.boolean(),
      async (count, at, column, first) => {
        const rows = times(count, (row) => [row, row / 4, 7 - row].map(String));
        const row = first ? 0 : at % count;
        rows[row][column] = 'oops';
        await expect(read(Papa.unparse([['a', 'b', 'c'], ...rows]))).rejects.toThrow(
          `line ${row + 2}, column "${'abc'[column]}": "oops"`,
        );
      },
    ),
    100,
  ));

test('any text gives finite training data or an InputError', () => {
  const pieces = [
    ...',,,;\t \n\n\n\r"#%.-e[]{}:',
    '1',
    '23',
    '4.5',
    'x',
    'y',
    'NA',
    'kg',
    'sep=',
    '2024-01-31',
    '1e308',
  ];
  const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));
  return holds(
    fc.asyncProperty(fc.oneof(soup, soup, fc.json(), fc.uint8Array()), (bytes) =>
      onlyInputErrors(
        parseTable(bytes).then((table) => {
          const { examples } = prepare(table, {});
          expect(examples.targets[0].every(Number.isFinite)).toBe(true);
          for (const values of examples.inputs) expect(values).toHaveLength(examples.rows);
        }),
      ),
    ),
    1500,
  );
});

const side = fc.integer({ min: 1, max: 5 });
const images = fc.tuple(fc.integer({ min: 1, max: 300 }), side, side, fc.nat()).map(([count, height, width, seed]) => ({
  sizes: [count, height, width],
  pixels: times(count * height * width, (at) => (seed + 37 * at + (at >> 8)) % 256),
  labels: times(count, (at) => (seed + at) % 11),
}));

test('IDX images come back exactly', () =>
  holds(
    fc.asyncProperty(images, fc.integer({ min: 1, max: 999 }), async ({ sizes, pixels, labels }, piece) => {
      const table = await parseImages(inPieces(idx(sizes, pixels), piece), gzipSync(idx([sizes[0]], labels)));
      const columns = contents(table).map(([, cells]) => cells);
      expect(columns.pop()).toEqual(labels.map(String));
      expect(labels.flatMap((_, row) => columns.map((cells) => cells[row]))).toEqual(pixels);
      expect(table.shape).toEqual({ height: sizes[1], width: sizes[2], channels: 1 });
    }),
    40,
  ));

test('an IDX file that is cut short, or has a changed header, is refused', () =>
  holds(
    fc.asyncProperty(images, fc.nat(), fc.nat(255), async ({ sizes, pixels, labels }, at, change) => {
      const whole = idx(sizes, pixels);
      const damaged = change === 0 || at % 2 ? whole.subarray(0, at % whole.length) : whole;
      if (damaged === whole) whole[(at >> 1) % 16] ^= change;
      await expect(parseImages(damaged, idx([sizes[0]], labels))).rejects.toBeInstanceOf(InputError);
    }),
    200,
  ));

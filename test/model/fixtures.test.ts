// Users' files outlive the code. Never remake these: add new ones for a new version.
// The expected values were computed with NumPy, following docs/formats.md.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseModel } from '../../src/model/file.ts';
import { readModel } from '../../src/node/model-file.ts';
import { times } from '../support/cli.ts';

test('a regression model of version 1 loads, predicts and gives intervals', async () => {
  const model = await readModel('test/fixtures/version-1-table.model');
  const rows = [
    { x: 1.5, kind: 'b', load: 4 },
    { x: 4, kind: 'c', load: null },
  ];
  const [whole, gappy] = model.predict(rows, { interval: 0.95 });
  expect([whole.y, gappy.y]).toEqual([2.38796084602398, 3.238835093932676].map((y) => expect.closeTo(y, 12)));
  // These are what the release that wrote the file gave.
  expect([whole.y_low, whole.y_high, gappy.y_low, gappy.y_high]).toEqual(
    [2.355498892178701, 2.420422799869258, 3.2031518762801365, 3.274518311585215].map((end) => expect.closeTo(end, 11)),
  );
  const saved = JSON.parse(JSON.stringify(model));
  expect(saved.version).toBe(2);
  expect(parseModel(saved)).toEqual(model.data);
});

test('an image classifier of version 1, with every kind of layer, loads and predicts', async () => {
  const model = await readModel('test/fixtures/version-1-images.model');
  const image = Object.fromEntries(times(16, (i) => [`p${i}`, (i * 37) % 256]));
  const { p_a, p_b, p_c } = model.predict(image, { probabilities: true });
  expect([p_a, p_b, p_c]).toEqual(
    [0.5289405781168836, 0.17920211192155167, 0.2918573099615649].map((p) => expect.closeTo(p, 12)),
  );
});

test('a blend of version 2, with kernel units, polynomials and transforms, loads and predicts', async () => {
  const model = await readModel('test/fixtures/version-2-blend.model');
  const rows = [
    { a: 1.5, b: 0.25, kind: 'q' },
    { a: 0.3, b: -0.5, kind: 'p' },
  ];
  const [first, second] = model.predict(rows, { interval: 0.95 });
  expect([first.y, first.z, second.y, second.z]).toEqual(
    [12.872263447, 1.375, 0.051365204, 0.85].map((y) => expect.closeTo(y, 8)),
  );
  // These are what the build that wrote the file gave.
  expect([first.y_low, first.y_high]).toEqual([11.743174, 14.078247].map((end) => expect.closeTo(end, 4)));
});

test('damaged intervals are refused at loading', () => {
  const json = JSON.parse(readFileSync('test/fixtures/version-1-table.model', 'utf8'));
  json.uncertainty.basis = 'last-layer';
  expect(() => parseModel(json)).toThrow(/cannot be loaded: its intervals/);
});

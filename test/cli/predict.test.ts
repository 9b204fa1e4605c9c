import { expect, test } from 'vitest';
import { Model } from '../../src/api/model.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { csv, times, workspace } from '../support/cli.ts';
import { classify, mixedModel, modelData, numberInput, randomMember, regress } from '../support/models.ts';

const cellsOf = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));

test('predict prints every row at full precision, and its notes apart', () => {
  const model = new Model(mixedModel());
  const rows = times(5000, (row) => [7, row === 1 ? 'gold' : 'tin', 'a note', 1 + row / 7, row === 2 ? 200 : row / 50]);
  const { tightfit } = workspace({
    m: JSON.stringify(model),
    'new.csv': csv(['fixed', 'metal', 'note', 'size', 'load'], rows),
  });
  const expected = model.predict(
    rows.map(([fixed, metal, , size, load]) => [load, metal, size, fixed]),
    { flagRange: true },
  );

  const { stdout, stderr } = tightfit('predict m new.csv --flag-range');
  expect(stdout).toBe(csv(['y', 'z', 'out_of_range'], expected.map(Object.values)));
  expect(stderr).toMatch(/1 row of 5000 lies outside the trained range, in "load".*\n.*"gold".*line 3/);
  const json = JSON.parse(tightfit('predict m new.csv --flag-range --json').stdout);
  expect(json).toMatchObject({ predictions: expected, outside: [{ name: 'load', rows: 1 }] });
});

test('a fitted model gives intervals round its predictions', () => {
  const rows = times(60, (row) => [row / 10, Math.sin(row / 10) + 0.05 * Math.sin(row ** 2)]);
  const { tightfit } = workspace({ 'd.csv': csv(['x', 'y'], rows) });
  tightfit('fit d.csv --hidden 3 --effort quick --threads 1');
  const [header, ...lines] = cellsOf(tightfit('predict d.model.json - --interval 0.95', { input: 'x\n1.5\n' }).stdout);
  const [y, low, high] = lines[0].map(Number);
  expect(header).toEqual(['y', 'y_low', 'y_high']);
  expect(low < y && y < high && low < Math.sin(1.5) && Math.sin(1.5) < high && high - low < 0.4).toBe(true);
  expect(tightfit('predict d.model.json d.csv --interval 95')).toMatchObject({ status: 2, stdout: '' });
});

test('a label that a spreadsheet would run stays text, and a number stays a number', () => {
  const members = [{ network: denseNetwork([1, 2]), weights: Float64Array.of(1, 0, -1, 0) }];
  const model = new Model(modelData([numberInput('x')], classify('=1+1', '-1'), members));
  const { tightfit } = workspace({ m: JSON.stringify(model), 'd.csv': 'x,kind\n1,-1\n-1,-1\n2,other\n2,\n' });
  const [header, first, second] = cellsOf(tightfit('predict m d.csv --probabilities').stdout);
  expect(header).toEqual(['kind', 'p_=1+1', 'p_-1']);
  expect(first[0]).toMatch(/^"?'=1\+1"?$/);
  expect(second[0]).toBe('-1');
  expect(Number(first[1])).toBeCloseTo(1 / (1 + Math.exp(-3)), 14);
  const { errorRate, notes } = JSON.parse(tightfit('evaluate m d.csv --json').stdout);
  expect(errorRate).toBeCloseTo(2 / 3, 14);
  expect(notes.join(' ')).toMatch(/1 row with no "kind".*1 row whose "kind" is no class/);
});

test('predict takes a file of IDX images, and evaluate the test set of a folder', () => {
  const layers = [
    { kind: 'convolution', maps: 2, size: 2, padding: 0, activation: 'relu' },
    { kind: 'dense', units: 2, activation: 'linear' },
  ];
  const inputs = times(9, (i) => numberInput(`pixel${i + 1}`, { min: 0, max: 255, scale: 50 }));
  const output = { ...classify('0', '1'), name: 'label' };
  const model = new Model(
    modelData(inputs, output, [randomMember({ input: { height: 3, width: 3, channels: 1 }, layers })]),
  );
  const images = times(4, (image) => times(9, (i) => (97 * (image + 1) * i ** 2) % 256));
  const labels = model.predict(images).map(({ label }) => Number(label));
  const idx = (sizes, bytes) =>
    Uint8Array.from([0, 0, 8, sizes.length, ...sizes.flatMap((size) => [0, 0, 0, size]), ...bytes]);
  const { tightfit } = workspace({
    m: JSON.stringify(model),
    't10k-images-idx3-ubyte': idx([4, 3, 3], images.flat()),
    't10k-labels-idx1-ubyte': idx([4], labels.with(0, 1 - labels[0])),
  });
  expect(tightfit('predict m t10k-images-idx3-ubyte').stdout).toBe(`label\n${labels.join('\n')}\n`);
  expect(tightfit('evaluate m .')).toMatchObject({ stdout: '25% of rows wrong\n', stderr: 'Scored 4 test images.\n' });
});

test('evaluate says when a yes/no target has a third value', () => {
  const targets = ['p', 'q'].map((name) => ({ ...regress(name).targets[0], classes: ['no', 'yes'] }));
  const model = new Model(
    modelData([numberInput('x')], { task: 'regress', targets }, [randomMember(denseNetwork([1, 2]))]),
  );
  const { tightfit } = workspace({ m: JSON.stringify(model), 'd.csv': 'x,p,q\n1,yes,no\n2,maybe,no\n' });
  expect(tightfit('evaluate m d.csv').stderr).toContain('1 row whose "p" is no class');
});

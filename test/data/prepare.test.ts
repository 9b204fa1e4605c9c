import { expect, test } from 'vitest';
import { parseTable } from '../../src/api/read.ts';
import { encode } from '../../src/data/encode.ts';
import { rawInputs, rawTargets, unseenCategories } from '../../src/data/match.ts';
import { measureErrors } from '../../src/data/measures.ts';
import { csv, times } from '../support/cli.ts';
import { prepared } from '../support/tables.ts';

const inputNames = ({ encoding }) => encoding.inputs.map(({ name }) => name);
const inputsOf = async (file, encoding) => rawInputs(await parseTable(file), encoding).map((values) => [...values]);

test('columns are chosen by name, whatever its case, or by position', async () => {
  const file = 'a,"b,c",Größe,d,e\n1,2,3,4,5\n2,3,5,7,9\n';
  const result = await prepared(file, { target: 'GRÖßE ,1'.normalize('NFD'), ignore: 'b,c' });
  expect(result.encoding.output.targets.map(({ name }) => name)).toEqual(['Größe', 'a']);
  expect(inputNames(result)).toEqual(['d', 'e']);
});

test('identifiers, free text and empty columns are left out; years, grids and currents are kept', async () => {
  const header = ['', 'run_id', 'year', 'x', 'Id', 'note', 'blank', '', 'out'];
  const rows = times(8, (i) => [i, `r${i}`, 2000 + i, i, i / 8, `run number ${i}`, '', '', i * i]);
  const result = await prepared(csv(header, rows));
  expect(inputNames(result)).toEqual(['year', 'x', 'Id']);
  expect(result.notes).toEqual([
    'Left out as an identifier: "unnamed1", "run_id".',
    'Left out as names or free text: "note".',
    'Left out as empty: "blank".',
  ]);
});

test.each([
  ['y,x\n1,2\n3,4\n', {}, /another is called "y". Say what to predict with --target/],
  ['x,id\n1,1\n3,2\n', {}, /"id", which looks like an identifier.*--target/],
  [
    csv(
      ['x', 'car'],
      times(6, (i) => [i, `model ${'abcdef'[i]}`]),
    ),
    {},
    /"car", which looks like names.*--target/,
  ],
  ['x,z,out\n1,2,\n3,4,\n', {}, /"out", which looks empty/],
  ['x,z\n1,2\n3,4\n', { target: 'q' }, /no column "q". Its columns are "x", "z"/],
  ['x,z\n1,2\n3,4\n', { target: 'z', ignore: 'z' }, /also given to --ignore/],
  ['x,x,z\n1,2,3\n3,4,5\n', {}, /columns 1 and 2 both match "x"/],
  ['x,z\n1,2\n', {}, /only one row/],
  ['x,z\n1,a\n3,a\n', {}, /"a" in every row/],
  ['x,z\n1,a\n3,b\n', { task: 'regress' }, /line 2, column "z": "a" is not a number/],
  ['x,z\n1,a\n3,b\n', { relative: true }, /--relative needs numeric targets/],
  ['x,z\n1,\n2,5\n3,0\n', { relative: true }, /line 4, column "z": the target is 0/],
  ['x,w,z\n1,1,2\n3,-1,4\n', { weight: 'w' }, /line 3, column "w": the weight -1 is negative/],
  ['x,w,z\n1,1,2\n3,,4\n', { weight: 'w' }, /line 3, column "w": the weight is missing/],
  ['x,w,z\n1,0,2\n3,0,4\n', { weight: 'w' }, /are all zero/],
])('doubtful or bad roles are refused: %#', (file, options, message) =>
  expect(prepared(file, options)).rejects.toThrow(message),
);

test('numeric targets regress with a hint where they look like labels, and classify when told', async () => {
  const file = 'x,z\n1,-1\n2,10\n3,2\n4,-1.0\n5,10\n6,2\n';
  expect((await prepared(file)).notes).toEqual([expect.stringContaining('--task classify')]);
  expect((await prepared(file, { task: 'regress' })).notes).toEqual([]);
  expect((await prepared(file, { task: 'classify' })).encoding.output.classes).toEqual(['-1', '2', '10']);
});

test('a stray word stops only a column that is used as numbers', async () => {
  const file = 'doors,x,z\n2,1,1\n4,2,2\n5more,3,4\n';
  await expect(prepared(file)).rejects.toThrow(/line 4, column "doors".*--categories/);
  expect(inputNames(await prepared(file, { ignore: 'doors' }))).toEqual(['x']);
  expect((await prepared(file, { categories: 'doors' })).encoding.inputs[0].categories).toEqual(['2', '4', '5more']);
});

test('missing inputs are imputed and flagged, and rows with no target are counted', async () => {
  const { encoding, examples, notes, placeOf } = await prepared('x,z\n9,NA\n1,1.5\n?,2\n3,3\n');
  expect([...encode(encoding, examples).x]).toEqual([-1, 0, 0, 1, 1, 0]);
  expect(placeOf(0)).toBe('line 3');
  expect(notes).toEqual([
    'Left out 1 row with no target (first at line 2).',
    `Filled 1 missing cell with the column's mean, in "x".`,
  ]);
});

test('weight 2 is a repeated row, and weight 0 an absent one', async () => {
  const weighted = await prepared('x,c,w,z\n1,a,2,4\n900,odd,0,0\n,a,0,1\n4,b,1,10\n7,a,1,2\n', {
    weight: 'w',
    relative: true,
  });
  const repeated = await prepared('x,c,z\n1,a,4\n1,a,4\n4,b,10\n7,a,2\n');
  const rounded = (value) => JSON.stringify(value, (_, own) => (typeof own === 'number' ? own.toPrecision(13) : own));
  expect(rounded(weighted.encoding)).toBe(rounded(repeated.encoding));
  expect([...weighted.examples.weights]).toEqual([2, 1, 1]);
});

test('a constant input leaves rows with no features', async () => {
  const { encoding, examples } = await prepared('x,z\n1,2\n1,3\n');
  expect(encode(encoding, examples)).toMatchObject({ rows: 2, inputs: 0, outputs: 1 });
});

test('a rare spelling joins its category, and spellings that may differ stay apart', async () => {
  const colours = [...times(4, () => 'red'), 'RED', 'mW', 'MW', 'Blue', 'blue'];
  const { encoding, examples, notes } = await prepared(
    csv(
      ['c', 'z'],
      colours.map((colour, i) => [colour, i + 0.5]),
    ),
  );
  expect(encoding.inputs[0].categories).toEqual(['Blue', 'MW', 'blue', 'mW', 'red']);
  expect([...examples.inputs[0]]).toEqual([4, 4, 4, 4, 4, 3, 1, 0, 2]);
  expect(notes[0]).toContain('"Blue", "MW", "blue", "mW" look alike');
});

test('a model finds its columns in any order and case, beside junk, and reports unseen categories', async () => {
  const { encoding } = await prepared('t,grade,T\n1,01,5\n2,Café,6\n3,NA,8\n3,B,8\n');
  const file = `junk,GRADE ,t\n1,${'CAFÉ'.normalize('NFD')},7\noops,new,8\n2,NA,\n`;
  expect(await inputsOf(file, encoding)).toEqual([
    [7, 8, Number.NaN],
    [2, Number.NaN, 3],
  ]);
  expect(unseenCategories(await parseTable(file), encoding)).toEqual([
    'Column "grade" has categories that the model has not seen: "new" (1 row, first at line 3).',
  ]);
  expect((await inputsOf('t,grade\n1,01\n2,NA\n', encoding))[1]).toEqual([0, 3]);
  await expect(inputsOf('T,grade\n1,B\n', encoding)).rejects.toThrow('no column "t", which the model needs');
  await expect(inputsOf('1,B\n2,B\n', encoding)).rejects.toThrow('It has no header');
});

test('a model of a file with no header takes that layout, or its inputs alone', async () => {
  const { encoding } = await prepared('5,1,2\n6,3,4\n', { target: 1 });
  for (const file of ['0,7,8\n', '7,8\n']) expect(await inputsOf(file, encoding)).toEqual([[7], [8]]);
});

test("a saved model's encoding takes new rows as they are, but no new class", async () => {
  const { encoding } = await prepared('x,kind\n1,a\n3,b\n');
  const again = await prepared('kind,x\nB,50\n,60\n', {}, encoding);
  expect(again.encoding).toBe(encoding);
  expect(encode(encoding, again.examples)).toMatchObject({ x: Float64Array.of(48), y: Float64Array.of(0, 1) });
  await expect(prepared('x,kind\n1,a\n2,c\n', {}, encoding)).rejects.toThrow(
    'line 3, column "kind": the model has no class "c"',
  );
});

test('in scoring, an unknown class is wrong and a missing one does not count', async () => {
  const { encoding } = await prepared('x,kind\n1,a\n3,b\n');
  const targets = rawTargets(await parseTable('x,kind\n1,a\n2,c\n3,NA\n'), encoding);
  expect(measureErrors(encoding, Float64Array.of(1, 0, 1, 0, 1, 0), { rows: 3, targets })).toEqual({ errorRate: 0.5 });
});

test('repeated categories past the limit are refused, and not left out as free text', async () => {
  const rows = times(3003, (i) => [`part ${i % 1001}`, i % 7, i]);
  await expect(prepared(csv(['part', 'x', 'y'], rows))).rejects.toThrow(/"part" has 1,001 different values.*--ignore/);
});

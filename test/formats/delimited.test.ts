import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { parseTable } from '../../src/api/read.ts';
import { csvLines } from '../../src/formats/write-csv.ts';
import { times } from '../support/cli.ts';
import { read } from '../support/tables.ts';

const CLEAN = 'load,metal,strain\n1.5,steel,1500\n-0.25,brass,3504\n12,steel,0.125\n';
const BODY = CLEAN.slice(CLEAN.indexOf('\n') + 1);
const EXPECTED = [
  ['load', [1.5, -0.25, 12]],
  ['metal', ['steel', 'brass', 'steel']],
  ['strain', [1500, 3504, 0.125]],
];
const european = (delimiter) => CLEAN.replaceAll(',', delimiter).replaceAll('.', ',');

test.each(
  Object.entries({
    'a plain file': CLEAN,
    tabs: CLEAN.replaceAll(',', '\t'),
    bars: CLEAN.replaceAll(',', '|'),
    'aligned blanks': CLEAN.replaceAll(',', ' \t  ').replace(/^(?=.)/gm, '  '),
    'semicolons with decimal commas': european(';'),
    'blanks with decimal commas': european(' '),
    'quoted decimal commas': european(';').replaceAll(';', '","').replace(/^.+$/gm, '"$&"'),
    'a sep= line': `sep=~\n${european('~')}`,
    'a byte-order mark': Buffer.from(`\ufeff${CLEAN}`),
    CRLF: CLEAN.replaceAll('\n', '\r\n'),
    'bare CR': CLEAN.replaceAll('\n', '\r'),
    'no last line end': CLEAN.trim(),
    gzip: gzipSync(CLEAN),
    titles: `Tensile tests, rig 2\nRate,1000\n\n${CLEAN}`,
    'padded titles': `Tensile tests,,\nOperator:,Kim,\n,,\n${CLEAN}`,
    'a sparse row of group names': `inputs,,output\n${CLEAN}`,
    comments: `# rig 2, cold, "day 1\n${CLEAN.replace('12,', '# recalibrated\n#9,brass,9\n12,')}`,
    'a header in a comment': `# made by hand\n# ${CLEAN.replaceAll(',', ' ')}`,
    'prose above the data': `Model:  y = b1 + b2*x\n  b1 =  1000  1300\nCount: 3\n\nData:  ${CLEAN.replaceAll(',', '  ')}`,
    'a units row': `load,metal,strain\nkN,,µm/m\n${BODY}`,
    'units in brackets, and a rule': `load,metal,strain\n[stone],[-],[furlong]\n----,----,----\n${BODY}`,
    'blank lines, and empty rows round the table': `,,\n${CLEAN.replaceAll('\n', '\n\n')},,\n,,\n`,
    'trailing separators': CLEAN.replaceAll('\n', ',,\n'),
    'trailing separators under the header only': `load,metal,strain\n${BODY.replaceAll('\n', ',\n')}`,
    'spaces round cells': CLEAN.replaceAll(',', ' , '),
    'spaces round quotes': CLEAN.replace(/steel|brass/g, ' "$&" '),
    'a repeated header': CLEAN.replace('12,', 'load,metal,strain\n12,'),
    'a footnote': `${CLEAN}\nSource: rig 2\n`,
    'a row of totals': `${CLEAN}Total,,5004.125\n`,
    'an empty row and then totals': `${CLEAN},,\nTotal,,5004.125\n`,
    'other spellings': 'load,metal,strain\n+.15D+01,steel,1.5E+03\n−25%,brass,3504.\n１２,steel,12.5 %\n',
    'thousands separators': CLEAN.replace('1500', '"1,500"').replace('3504', "3'504.0"),
    'European thousands': european(';').replace('1500', '1.500').replace('3504', '3\u202f504,0'),
  }),
)('%s', async (_, file) => expect(await read(file)).toEqual(EXPECTED));

test.each([
  ['no header', BODY, ['column1', 'column2', 'column3'], 3],
  ['no header, under a title', `Tensile tests\n${BODY}`, ['column1', 'column2', 'column3'], 3],
  ['no header and decimal commas', '1,5;2,5\n3,5;4\n', ['column1', 'column2'], 2],
  ['no header and a gap in the first row', 'NA,2\n3,4\n5,6\n', ['column1', 'column2'], 3],
  ['no header and few cells filled', '1,,,2\n,3,4,\n5,,,6\n,7,8,\n', ['column1', 'column2', 'column3', 'column4'], 4],
  ['a name that is also a category', 'x,spam\n1,spam\n2,ham\n', ['x', 'spam'], 2],
  ['blank cells at the end of a tabbed line', 'a\tb\tc\n1\t\t \n2\t3\t4\n', ['a', 'b', 'c'], 2],
  ['no header and no numbers', 'p,x,s\ne,x,s\np,b,y\n', ['column1', 'column2', 'column3'], 3],
  ['a header and no numbers', 'cap,odour\nflat,none\nbell,none\n', ['cap', 'odour'], 2],
  ['wavelengths for names', '400,402,404,fat\n0.3,0.1,0.2,7\n0.2,0.5,0.1,9\n', ['400', '402', '404', 'fat'], 2],
  ['0, 1, 2 for names', '0,1,2\n0.3,0.1,0.2\n0.2,0.5,0.1\n', ['0', '1', '2'], 2],
  ['0, 1, 2 as data', '0,1,2\n3,4,5\n6,7,8\n', ['column1', 'column2', 'column3'], 3],
  ["R's row numbers", '"x" "y"\n"1" 5 6\n"2" 7 8\n"3" 9 1\n', ['unnamed1', 'x', 'y'], 3],
  ['names that look like units', 'V,A\n1,2\n3,4\n', ['V', 'A'], 2],
  [
    'names with spaces in aligned text',
    'air temp   fan speed\n20.5       900\n21.5       950\n',
    ['air temp', 'fan speed'],
    2,
  ],
  ['a column called #', '#,x\n1,5\n2,6\n', ['#', 'x'], 2],
  ['a column called #, between tabs', '#\tx\n1\t5\n2\t6\n', ['#', 'x'], 2],
  ['a name that looks like a setting', 'Runs\nratio a:b,n=5\n1,5\n2,6\n', ['ratio a:b', 'n=5'], 2],
  ['categories that start with a sign', 'c,y\n@me,1\n!no,2\n---,3\n*,4\n[x],5\n', ['c', 'y'], 5],
  ['an empty row inside the table', 'a,b\n,\n1,1\n\n,\n3,0\n,\n', ['a', 'b'], 4],
  ['a blank line inside one column', 'a\n1\n\n3\n\n', ['a'], 3],
  ['one column, double-spaced', 'a\r\r\n1\r\r\n3\r\r\n', ['a'], 2],
  ['an empty row far down', `a,b\n${'1,2\n'.repeat(1500)},\n3,4\n`, ['a', 'b'], 1502],
  ['one column of decimal commas', 'x\n1,5\n2,25\n', ['x'], 2],
  ['one column under a title', 'Runs of May\nx\n1\n""\n2\n', ['x'], 3],
  ['one row', 'x,metal\n1.5,steel\n', ['x', 'metal'], 1],
  ['one row with nothing known', 'x,z\nNA,NA\n', ['x', 'z'], 1],
  ['a first cell that is #N/A or a colour', 'c,y\n#FF0000,1\n#N/A,2\n#00FF00,3\n', ['c', 'y'], 3],
])('%s', async (_, file, names, rows) => {
  const table = await parseTable(file);
  expect([table.columns.map(({ name }) => name), table.rows]).toEqual([names, rows]);
});

test('quoted cells keep their delimiters, quotes and line ends, and rows keep their lines', async () => {
  const file = 'note,y\n"a, ""b""",1\n"two\r\nlines",2\n12" pipe,3\n';
  expect((await read(file))[0][1]).toEqual(['a, "b"', 'two\nlines', '12" pipe']);
  expect((await parseTable(file)).placeOf(2)).toBe('line 5');
});

test('missing cells are never zero, and among categories each marker is one more', async () => {
  const markers = ['', 'NA', 'NaN', '?', '#N/A'];
  const [[, numbers], [, words]] = await read(`x,c,y\n1,a,0\n${markers.map((cell) => `${cell},${cell},0\n`).join('')}`);
  expect(numbers).toEqual([1, ...markers.map(() => Number.NaN)]);
  expect(words).toEqual(['a', ...markers]);
});

test.each([
  [['2024-01-31', '2024-02-01T06:00:00Z', '2024-02-01 08:00+02:00']],
  [['31/01/2024', '01/02/2024 06:00', '1/2/2024 6:00 AM']],
  [['31.01.2024', '1 Feb 2024 06:00', '45323.25']],
  [['01/31/2024', '02/01/2024 06:00', '"February 1, 2024 6:00 am"']],
])('dates are the serial numbers of spreadsheets: %s', async (cells) => {
  expect((await read(`day,y\n${cells.map((cell) => `${cell},1\n`).join('')}`))[0][1]).toEqual([
    45322, 45323.25, 45323.25,
  ]);
});

test.each([
  ['x,y\n1,2\n12..5,3\n4,5\n', /^f line 3, column "x": "12..5" is not a number/],
  ['c,y\nred,oops\nblue,2\nred,3\n', /line 2, column "y": "oops"/],
  ['x,y\nabc,def\n1,2\n3,4\n', /line 2, column "x": "abc".*--header 2/],
  ['c,y\nred,NA\nblue,oops\nblue,2\nred,3\n', /line 3, column "y": "oops"/],
  ['oops,1.5,2.5\n1,2,3\n4,5,6\n', /line 1, column "column1": "oops"/],
  ['x y z\n1 2 06:30\n3 4 07:30\noops 5 08:30\n', /line 4, column "x": "oops"/],
  ['x y\n1 2\n* 4\n5 6\n', /line 3, column "x": "\*"/],
  ['v\n1\nOVER\n2\n3\n4\n5\n', /line 3, column "v": "OVER"/],
  ['x,y\n#DIV/0!,1\n1,2\n3,4\n', /line 2, column "x": "#DIV\/0!"/],
  ['x,y\n1,2\n1e999,3\n', /line 3, column "x": "1e999" is not a finite number/],
  ['x,y\n1.5,2\n(5.25),3\n', /line 3, column "x".*write it as -5.25/],
  ['x,y\n2.3-,2\n4.5-,3\n2.3-,4\n1,5\n', /line 2, column "x".*write it as -2.3\./],
  ['x,y\n(120),2\n(45),3\n', /line 2, column "x".*write it as -120\./],
  ['x,y\n–2.3,2\n–4,3\n', /line 2, column "x".*write it as -2.3\./],
  ['x,y\n0.12-105,2\n0.5-101,3\n', /line 2, column "x": "0.12-105" is not a number/],
  ['x,y\n12 kg,2\n13 kg,3\n', /line 2, column "x".*Remove the symbol or unit/],
  [`x,y\n${times(20, (row) => `${row < 12 ? 'trace' : row},1\n`).join('')}`, /line 2, column "x": "trace"/],
  ['x\ty\n1,234\t1\n2,500\t2\n', /line 2, column "x": "1,234".*--decimal/],
  ['x;y\n1.234;1\n2.500;2\n', /line 2, column "x": "1.234".*--decimal/],
  [`x\ty\n${times(9, (row) => `1.23${row}\t1\n`).join('')}1,5\t1\n`, /line 11, column "x": "1,5"/],
  ['x,y\n01/02/2024,1\n03/04/2024,2\n', /line 2, column "x".*--dates/],
  ['x,y\n2023-02-28,1\n2023-02-30,2\n', /line 3, column "x".*as a date/],
  ['a,b,c\n1,2\n3,4,5\n6,7,8\n', /line 2 has 2 cells, and the header \(line 1\) has 3/],
  ['a,b\n1,2\n3,4,5\n6,7\n', /line 3 has 3 cells/],
  ['a,b\n1,2,3\n4,5,6\n', /line 2 has 3 cells, and the header \(line 1\) has 2/],
  ['a,b\n1,2\nlost\n3,4\n', /line 3 has 1 cell/],
  ['a,b\n1,2\n3,"4\n5,6\n', /line 3 opens a quote/],
  ['a,b\n1,"x "y" z"\n', /line 2 has a quote inside/],
  ['a,b\n', /no rows of data/],
  ['\n\n', /f is empty/],
  [Buffer.from('°C,y\n1,2\n', 'latin1'), /not utf-8 text.*--encoding/],
  [Buffer.from('x,y\n1,2\n', 'utf16le'), /--encoding/],
  [gzipSync(CLEAN).subarray(0, 30), /damaged or incomplete gzip/],
])('a doubtful file is refused with its place and the way out: %#', (file, message) =>
  expect(read(file)).rejects.toThrow(message),
);

test.each([
  ['x\ty\n1,234\t1\n', { decimal: 'point' }, 1234],
  ['x\ty\n1,234\t1\n', { decimal: 'comma' }, 1.234],
  ['x,y\n01/02/2024,1\n', { dates: 'dmy' }, 45323],
  ['x,y\n01/02/2024,1\n', { dates: 'mdy' }, 45293],
  ['x:y\n7:1\n', { delimiter: ':' }, 7],
  ['rig,two\nx,y\n7,1\n', { header: 2 }, 7],
  [Buffer.from('x,°C\n7,1\n', 'latin1'), { encoding: 'windows-1252' }, 7],
  [Buffer.from('\ufeffx\ty\r\n7\t1\r\n', 'utf16le'), { encoding: 'utf-16le' }, 7],
])('an option settles the doubt: %j %j', async (file, options, value) =>
  expect((await read(file, options))[0]).toEqual(['x', [value]]),
);

test('what was skipped or assumed is said', async () => {
  const { notes } = await parseTable('Rig 2\nx;y\nkN;mm\n1,250;2\n# pause\n3,500;4\nEnd of run\n');
  expect(notes).toEqual([
    'Skipped 1 line above the table (line 1).',
    'Skipped 1 line of units (line 3).',
    'Skipped 1 line of comments (line 5).',
    'Skipped 1 line under the table (line 7).',
    'In "x", "1,250" was read with a decimal comma in mind; --decimal changes that.',
  ]);
});

test('faults far down a file are found at their line', async () => {
  const long = `x,y\n${times(3000, (row) => `${row}.5,1\n`).join('')}`;
  await expect(read(`${long}1.5x,1\n`)).rejects.toThrow('line 3002, column "x": "1.5x"');
  await expect(read(`${long}1,2,3\n`)).rejects.toThrow('line 3002 has 3 cells');
  await expect(read(`${long}1\n2,2\n`)).rejects.toThrow('line 3002 has 1 cell');
});

test('a file past a limit is refused', async () => {
  await expect(read(`${'1,'.repeat(100_001)}1\n`)).rejects.toThrow('more than 100,000 columns');
  await expect(read(gzipSync('7'.repeat(10_000_001)))).rejects.toThrow('line 1 has more than 10,000,000 characters');
});

test('a label that a spreadsheet would run stays text, and numbers stay as they are', () => {
  const lines = csvLines([['=1+1'], ['@cmd'], ['-2+3'], ['+A1'], ['-1'], ['+1.5e3'], ['-'], [-2.5]]);
  expect(lines.trim().split('\n')).toEqual([`"'=1+1"`, `"'@cmd"`, `"'-2+3"`, `"'+A1"`, '-1', '+1.5e3', '-', '-2.5']);
});

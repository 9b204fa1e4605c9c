// Files as instruments and solvers write them. All are made up, after the layouts of the real ones.
import { expect, test } from 'vitest';
import { parseTable } from '../../src/api/read.ts';
import { times } from '../support/cli.ts';
import { contents, read } from '../support/tables.ts';

const curve = (rows) => times(rows, (i) => [(i + 1) / 4, ((i * 7) % 11) - 2.5, 300 + i]);
/** `~` stands for the rows, each written by `line`. */
const fileOf = (layout, line, rows) => layout.replace('~', curve(rows).map(line).join('\n'));
const blanks = ([x, y]) => `  ${x.toFixed(2)}   ${y.toExponential(3)}`;
const tabs = ([x, y]) => `${x}\t${y}`;
const commas = ([x, y]) => `${x},${y}`;
const three = (gap) => (row) => row.join(gap);
const UNNAMED = ['column1', 'column2'];

const REFERENCE = `Reference set, version 2
Description:   These data are the result of a study, made in 1978, of
               mobility.  The response is y, and the predictor is x.

Data:          1 Response Variable  (y = mobility)
               37 Observations

        Start 1     Start 2           Parameter     Standard Deviation
${times(8, (i) => `  b${i} =   1000        1300          1.2881396800E+03  4.6647963344E+00`).join('\n')}

Degrees of Freedom:                                30

Data:   y             x
~
`;
const SEGMENT = `Channels\t2\t\t
Samples\t12\t12\t
Date\t2024/03/01\t2024/03/01\t
Time\t10:15:02.5\t10:15:02.5\t
Y_Unit_Label\tVolts\tVolts\t
X0\t0.0000E+0\t0.0000E+0\t
Delta_X\t0.250000\t0.250000\t
***End_of_Header***\t\t\t
X_Value\tStrain gauge\tTemp\tComment`;
const LABVIEW = `LabVIEW Measurement\t
Writer_Version\t2
Reader_Version\t2
Separator\tTab
Decimal_Separator\t.
Multi_Headings\tYes
Operator\tKim
***End_of_Header***\t
\t
${SEGMENT}
~
`;
const SETTINGS = times(25, (i) => `Setting ${'abcdefghijklmnopqrstuvwxy'[i]},${i % 6 ? i / 8 : 'on'}`).join('\n');
const BESIDE = ['Record Length,1.2e+01,', 'Sample Interval,2.5e-01,s', 'Trigger Point,0,', ',,', 'Source,CH1,'];

const LAYOUTS = {
  'prose and a table of parameters': [REFERENCE, blanks, ['y', 'x']],
  'a title and lone numbers': ['My wing section\n250000.0\n0.0\n~', blanks, UNNAMED],
  'settings and no names': [
    `TITLE,lamp\nORIGIN,lab\n${SETTINGS}\nXYDATA\n~\n\n[Comments]\nSample name,none\nBandwidth,2`,
    commas,
    UNNAMED,
  ],
  'a line of counts': ['Mesh of a duct\n12 2 1 0\n~', blanks, UNNAMED],
  'a name for comments that the rows lack': [LABVIEW, three('\t'), ['X_Value', 'Strain gauge', 'Temp']],
  'comments after ! between rows': [
    '! my load\n# GHz S RI R 50\n!freq ReS11 ImS11\n~',
    (row) => `${row.join(' ')}\n! Port Impedance 50 0`,
    ['freq', 'ReS11', 'ImS11'],
  ],
  'an option line under the names': ['!f re im\n# MHz S MA R 50\n!\n~', three(' '), ['f', 're', 'im']],
  'comments at the ends of rows': [
    '! x y\n~',
    (row, i) => `${blanks(row)}${i % 5 ? '' : ' ! checked, twice'}`,
    ['x', 'y'],
  ],
  'comments at the ends of rows with commas': [
    'x,y\n~',
    (row, i) => `${commas(row)}${i % 5 ? '' : ' # checked'}`,
    ['x', 'y'],
  ],
  'comments after ; and *': [
    '; rig 2\nx y\n~',
    (row, i) => `${blanks(row)}${i % 4 ? '' : '\n* paused\n; again'}`,
    ['x', 'y'],
  ],
  'settings beside the rows': ['~', (row, i) => `${BESIDE[i] ?? ',,'},${commas(row)},`, UNNAMED],
  'settings beside the names': [
    'X,CH1,Start,Increment,\nSequence,Volt,-6.0e-03,1.0e-05\n~',
    (row) => `${commas(row)},`,
    ['X', 'CH1'],
  ],
  'more settings than rows, as wide as they': [
    `Model,MSO54\n${SETTINGS}\nLabel,\nTIME,CH1\n~`,
    commas,
    ['TIME', 'CH1'],
  ],
  'more settings than rows, and narrower': [`${SETTINGS}\n\nTIME,CH1,CH2\n~`, three(','), ['TIME', 'CH1', 'CH2']],
  'settings with another delimiter': [`${SETTINGS}\n[Data]\nt\tv\n~`, tabs, ['t', 'v']],
  'channel numbers for names': ['x-axis,1,2\nsecond,Volt,Volt\n~', three(','), ['x-axis', '1', '2']],
  'units and a gap under the names': [
    'Time;Channel A\n(ms);(mV)\n\n~',
    (row) => tabs(row).replace('\t', ';').replaceAll('.', ','),
    ['Time', 'Channel A'],
  ],
  'several lines under the names': [
    '"TOA5","Mast","CR1000","1234","Std.32","CPU:a.CR1","77","Table1"\n"Depth","Flow","Temp"\n"m","l/s","Deg C"\n"Smp","Avg","Avg"\n~',
    three(','),
    ['Depth', 'Flow', 'Temp'],
  ],
  'units, a description and a rule': [
    'Depth\tFlow\nm\tkg/s\nbelow deck\tinlet meter\n-----\t-----\n~',
    tabs,
    ['Depth', 'Flow'],
  ],
  'rules round the names': [
    'Polar of: wing\n\n Mach =  0.0   Re =  1.0 e 6\n=============\n  alpha    CL\n ------ --------\n~\n=============',
    blanks,
    ['alpha', 'CL'],
  ],
  'one rule under the names': [
    'Index   time    v(out)\n--------------------------\n~',
    three('\t'),
    ['Index', 'time', 'v(out)'],
  ],
  'names with blanks in a comment': [
    '% Model:      rod.mph\n% Nodes:      12\n% x (m)          T max (K)\n~',
    blanks,
    ['x (m)', 'T max (K)'],
  ],
  'names with units, one blank apart': ['Time (s) Load [kN] T\n~', three(' '), ['Time (s)', 'Load [kN]', 'T']],
  'names in a comment, with commas': ['% Model,rod.mph\n% Version,6.1\n% x,T (K)\n~', commas, ['x', 'T (K)']],
  'names and units in comments': ['# time   force\n# (s)    (N)\n#\n~', blanks, ['time', 'force']],
  'names that only their places tell apart': [
    'Air temp Fan speed Power\n~',
    (row) => row.map((cell, at) => String(cell).padStart([8, 9, 5][at])).join(' '),
    ['Air temp', 'Fan speed', 'Power'],
  ],
  'keys in comments, and no names': ['# name: a\n# type: matrix\n~', blanks, UNNAMED],
  "a solver's log": [
    'Created 400 atoms\nStep Temp\n~\nLoop time of 0.5 on 1 procs\n\nPair | 0.4 | 0.4',
    blanks,
    ['Step', 'Temp'],
  ],
  'names in quotes': [
    'TITLE = "Duct"\nVARIABLES = "X", "Mach number"\nZONE I=12, F=POINT\n~',
    blanks,
    ['X', 'Mach number'],
  ],
  'names in a list': ['"drag-rfile"\n("Time Step" "drag")\n~', blanks, ['Time Step', 'drag']],
  'a name on each line': [
    "% rods\n@RELATION rod\n\n@attribute load real\n@ATTRIBUTE 'tip bend' numeric\n\n@data\n~",
    commas,
    ['load', 'tip bend'],
  ],
  'a numbered name on each line': [
    '# Column 1: wave length\n# Column 2: flux\n# made today\n~',
    blanks,
    ['wave length', 'flux'],
  ],
  'a short table of the same width above': ['gain  offset\n2.0   0.5\n\nReadings\nx  y\n~', blanks, ['x', 'y']],
  'results under the table': ['x y\n~\n\nMean: 3.25\nElapsed time 3.2 s\nFit:\n 1 2 3 4\nEND', blanks, ['x', 'y']],
  'a marker at each end': ['Spectrum of lamp\nPixels: 12\n>>>>>Begin Data<<<<<\n~\n>>>>>End Data<<<<<', tabs, UNNAMED],
};

test.each(Object.entries(LAYOUTS).flatMap(([name, layout]) => [12, 1100].map((rows) => [name, rows, layout])))(
  '%s, and %i rows',
  async (_, rows, [layout, line, names]) => {
    const columns = names.map((name, at) => [name, curve(rows).map((row) => row[at])]);
    expect(await read(fileOf(layout, line, rows))).toEqual(columns);
  },
);

test.each(Object.entries(LAYOUTS))('a damaged row is still an error under %s', async (_, [layout, line, names]) => {
  // A stray letter, and a line cut short after its first number.
  const faults = [(text) => text.replace(/\d/, '$&x$&'), (text) => /^.*?\d([.,]\d\d?\b)?/.exec(text)[0]];
  for (const fault of faults)
    for (const bad of [names === UNNAMED ? 1 : 0, 2, 10]) {
      const damaged = (row, i) => (i === bad ? line(row, 99).replace(/^.*/, fault) : line(row, i));
      await expect(read(fileOf(layout, damaged, 12)), fileOf('~', damaged, 12)).rejects.toThrow(/line \d+/);
    }
});

test('segments that repeat their header are one table', async () => {
  const file = `${fileOf(LABVIEW, three('\t'), 3)}\n${SEGMENT.replaceAll('10:15', '10:16')}\n1\t2\t3\tlid opened\n`;
  const table = await parseTable(file);
  expect(contents(table).at(-1)).toEqual(['Temp', [300, 301, 302, 3]]);
});

test.each([
  ['Step Information: R=@ Vg=1  (Step: 1/3)', ['470m', '2.2K', '1Meg'], { R: [0.47, 2200, 1e6], Vg: [1, 1, 1] }],
  ['Step Information: C=@  (Run: 1/3)', ['100n', '4.7µ', '-1e-3'], { C: [1e-7, 4.7e-6, -1e-3] }],
  ['\n# T = @', ['300', '350', '400.5'], { T: [300, 350, 400.5] }],
  ['# gain=@', ['2', '2', '2'], {}],
])('a value that is stepped in %j is an input', async (step, values, expected) => {
  for (const rows of [2, 600]) {
    const blocks = values.map((value) => fileOf(`${step.replace('@', value)}\n~`, tabs, rows));
    const columns = await read(`vd\tI(M1)\n${blocks.join('\n')}\n`);
    const steps = Object.entries(expected).map(([name, own]) => [
      name,
      own.flatMap((value) => times(rows, () => value)),
    ]);
    expect(columns.slice(0, -2)).toEqual(steps);
    expect(columns.slice(-2).map(([name, cells]) => [name, cells.length])).toEqual([
      ['vd', 3 * rows],
      ['I(M1)', 3 * rows],
    ]);
  }
});

test('names on lines of their own also head a table of words', async () => {
  const file = '@relation r\n@attribute sky {sun, rain}\n@attribute play {yes, no}\n@data\nsun,yes\nrain,no\n';
  expect(await read(file)).toEqual([
    ['sky', ['sun', 'rain']],
    ['play', ['yes', 'no']],
  ]);
});

test('--skip passes over lines that cannot be told from data, however many and whatever they hold', async () => {
  expect(await read('2 2\n1 5\n3 7\n', { skip: 1 })).toEqual([
    ['column1', [1, 3]],
    ['column2', [5, 7]],
  ]);
  const table = await parseTable(`{"unclosed\n${'9;9;9\n'.repeat(2000)}x,y\n1,5\n`, { skip: 2001 });
  expect([contents(table)[1], table.placeOf(0)]).toEqual([['y', [5]], 'line 2003']);
  await expect(read('x,y\n1,5\n', { skip: 2 })).rejects.toThrow(/nothing after line 2.*--skip/);
  await expect(read('x,y\n1,5\n', { skip: 1, header: 1 })).rejects.toThrow(/--header.*--skip/);
});

test.each([
  ['a second table with other names', 'x,y\n1,2\n3,4\n5,6\n\nu,v\n7,8\n9,1\n2,3\n', /line 6/],
  [
    'a longer table of another width below',
    `x y\n${'1 2\n'.repeat(1200)}\nRun two\n${'1 2 3\n'.repeat(1300)}`,
    /line 1204/,
  ],
  ['a row of words early in the table', `x,y\n1,2\nover,load\n${'3,4\n'.repeat(20)}`, /line 3/],
  ['a word that starts the last row', 'x,y,z\n1,2,3\n4,5,6\n\noops,8,9\n', /line 5/],
  ['a last row cut short', 'x y z\n1 2 3\n4 5 6\n7 8 9\n\n1 2\n', /line 6/],
])('%s is not skipped', (_, file, place) => expect(read(file)).rejects.toThrow(place));

// Public tables, parted as their lists of test rows say.
import { readFileSync } from 'node:fs';
import { scratchFile } from './measure.ts';
import { dataPath } from './settings.ts';

export const linesOf = (name: string) => readFileSync(dataPath(name), 'utf8').trim().split('\n');

/** For each split, whether a row is tested on. */
export const splitsIn = (name: string) =>
  linesOf(name).map((line) => {
    const rows = new Set(line.trim().split(/\D+/).map(Number));
    return (row: number) => rows.has(row);
  });

/** The paths of a training file and a test file. */
export const splitFiles = ([header, ...rows]: string[], isTest: (row: number) => boolean, name = '') =>
  [false, true].map((test) =>
    scratchFile(
      `${name}${test ? 'test' : 'train'}.csv`,
      [header, ...rows.filter((_, row) => isTest(row) === test), ''].join('\n'),
    ),
  );

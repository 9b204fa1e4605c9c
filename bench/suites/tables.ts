import { figure } from '../../src/core/words.ts';
import { fitAndScore, meanOf, PEERS, peerFits } from '../support/fits.ts';
import { table } from '../support/measure.ts';
import { isChosen, repeats } from '../support/settings.ts';
import { linesOf, splitFiles, splitsIn } from '../support/splits.ts';

const CASES = [
  { name: 'yacht', splits: 20, options: ['--hidden', 20] },
  { name: 'yacht', splits: 20 },
  { name: 'energy', splits: 20, hasSecondTarget: true },
  { name: 'concrete', splits: 20 },
  { name: 'wine-quality-red', splits: 20 },
  { name: 'power-plant', splits: 5 },
  { name: 'naval', splits: 5, hasSecondTarget: true },
  { name: 'protein', splits: 1 },
  { name: 'letter', splits: 1 },
];

function filesOf({ name, hasSecondTarget }, split: number) {
  const lines = linesOf(`tables/${name}.csv`).map((line) => (hasSecondTarget ? line.replace(/,[^,]*$/, '') : line));
  return splitFiles(
    lines,
    name === 'letter' ? (row) => row >= 16_000 : splitsIn(`tables/splits/${name}.test-rows.txt`)[split],
  );
}

function cell(runs) {
  if (runs.includes(undefined)) return undefined;
  return `${figure(meanOf(runs.map(({ error }) => error)))} (${figure(Math.max(...runs.map(({ seconds }) => seconds)), 2)} s)`;
}

export default async function () {
  const row = table('Table', 'Splits', 'tightfit', ...PEERS);
  for (const { options = [], ...own } of CASES) {
    const title = [own.name, ...options].join(' ');
    if (!isChosen(title)) continue;
    const results = Array.from({ length: repeats(own.splits) }, (_, split) => {
      const [train, test] = filesOf(own, split);
      const ours = fitAndScore(train, test, ...options);
      return [ours, ...peerFits(train, test, String(options[1] ?? '-'), ours.seconds, split)];
    });
    row(title, results.length, ...results[0].map((_, column) => cell(results.map((result) => result[column]))));
  }
}

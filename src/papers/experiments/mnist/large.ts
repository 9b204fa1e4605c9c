/** Gui's tables 6.2 and 7.3: large dense networks by EGDC, and then pruned. */
import { counted } from '../../../core/words.ts';
import type { Bench, Reproduction } from '../experiment.ts';
import { describeDigits, readDigits, setUp, VALIDATED } from './digits.ts';
import { curvesPlot } from './plots.ts';
import { prunedRows } from './pruned.ts';
import { atEqualWork, describeBudget, pairwise, rowOf, runStarts, startsOf } from './run.ts';

interface Large {
  readonly hidden: number[];
  /** The thesis's test error, and what it says of pruning. */
  readonly paper: number;
  readonly pruning: string;
  readonly passes: number;
  readonly starts: number;
}

async function large(bench: Bench, { hidden, paper, pruning, passes, starts: usual }: Large): Promise<Reproduction> {
  const [digits, starts] = [await readDigits(bench), startsOf(bench, usual)];
  const setup = await setUp(bench, digits, { ...pairwise(bench, passes), ...VALIDATED, method: 'egdc', hidden });
  const egdc = await runStarts(bench, setup, starts, { label: 'Pairwise EGDC', paper, changes: {} });
  const lms = await runStarts(bench, setup, starts, { label: 'LMS', paper: null, changes: atEqualWork(egdc) });
  return {
    setting: `Hidden layers of ${hidden.join(', ')} units on ${describeDigits(digits)}, with a sixth to validate, ${counted(starts, 'start')}. ${describeBudget(bench)}`,
    tables: [
      { title: 'Table 6.2', rows: [egdc, lms].map(rowOf) },
      { title: `The first EGDC network, pruned. ${pruning}`, rows: await prunedRows(bench, setup, egdc.runs[0], []) },
    ],
    plots: { curves: curvesPlot('Table 6.2', [egdc, lms]) },
  };
}

export const wide = (bench: Bench) =>
  large(bench, { hidden: [1000], paper: 1.37, pruning: 'The thesis did not prune it', passes: 90, starts: 3 });

export const deep = (bench: Bench) =>
  large(bench, { hidden: [500, 1000], paper: 1.31, pruning: 'Table 7.3: 1.29%, less 20%', passes: 50, starts: 1 });

export const deeper = (bench: Bench) =>
  large(bench, { hidden: [500, 500, 1000], paper: 1.29, pruning: 'Table 7.3: 1.27%, less 30%', passes: 40, starts: 1 });

/** Gui 5.3.2 and table 5.2. */
import { counted } from '../../../core/words.ts';
import type { Bench, Reproduction } from '../experiment.ts';
import { describeDigits, readDigits, setUp } from './digits.ts';
import { curvesPlot } from './plots.ts';
import { atEqualWork, describeBudget, pairwise, rowOf, runStarts, startsOf } from './run.ts';

export const MLP_PASSES = 60;

export default async function mlp(bench: Bench): Promise<Reproduction> {
  const [digits, starts] = [await readDigits(bench), startsOf(bench)];
  const settings = { ...pairwise(bench, MLP_PASSES), ...(bench.full && { decayEvery: 20 }) };
  const setup = await setUp(bench, digits, { ...settings, method: 'gdc', hidden: [300] });
  const gdc = await runStarts(bench, setup, starts, { label: 'Pairwise GDC', paper: 2.61, changes: {} });
  const lms = await runStarts(bench, setup, starts, { label: 'LMS', paper: null, changes: atEqualWork(gdc) });
  return {
    setting: `300 hidden units on ${describeDigits(digits)}, ${counted(starts, 'start')}. ${describeBudget(bench)}`,
    tables: [{ title: "Table 5.2. The thesis's ten starts gave 2.61 to 2.88%", rows: [gdc, lms].map(rowOf) }],
    plots: { curves: curvesPlot('Table 5.2', [gdc, lms]) },
  };
}

/** Gui's table 6.1 and figure 6.1. */
import { indices } from '../../../core/arrays.ts';
import { counted } from '../../../core/words.ts';
import type { Bench, Reproduction } from '../experiment.ts';
import { describeDigits, readDigits, type Setup, setUp } from './digits.ts';
import { curvesPlot, percentPlot } from './plots.ts';
import { atEqualWork, describeBudget, pairwise, type Run, rowOf, runOn, runStarts, startsOf } from './run.ts';

export const LENET_PASSES = 45;

const errorsOf = ({ trainingError, testError }: Run) => ({ 'training %': trainingError, 'test %': testError });

/** The rate decays only once λ is 0, so the other decays go on from the run's last stage. */
async function decays(bench: Bench, setup: Setup, run: Run) {
  const { settings, tilted } = run;
  const tail = { ...settings, method: 'mse', epochs: Math.max(1, run.epochs - (tilted?.epochs ?? 0)) } as const;
  const rows = [];
  for (const rateDecay of bench.full ? Array.from(indices(9), (i) => (i + 1) / 10) : [0.1, 0.5, 0.9]) {
    const isOwn = rateDecay === settings.rateDecay;
    const own = isOwn ? run : await runOn(bench, setup, { ...tail, rateDecay }, tilted?.weights);
    rows.push({ 'rate decay': rateDecay, ...errorsOf(own) });
  }
  return rows;
}

export default async function lenet5(bench: Bench): Promise<Reproduction> {
  const [digits, starts] = [await readDigits(bench), startsOf(bench)];
  const setup = await setUp(bench, digits, { ...pairwise(bench, LENET_PASSES), net: 'lenet5-classic', method: 'egdc' });
  const egdc = await runStarts(bench, setup, starts, { label: 'Pairwise EGDC', paper: 0.9, changes: {} });
  const gdc = await runStarts(bench, setup, starts, { label: 'Pairwise GDC', paper: 0.93, changes: { method: 'gdc' } });
  const lms = await runStarts(bench, setup, starts, { label: 'LMS', paper: 1.1, changes: atEqualWork(egdc) });
  const entries = [lms, gdc, egdc];
  const byDecay = await decays(bench, setup, egdc.runs[0]);
  const byStart = egdc.runs.map((run, start) => ({ start: start + 1, ...errorsOf(run) }));
  const errors = ['training %', 'test %'] as const;
  return {
    setting: `The classic LeNet-5 on ${describeDigits(digits)}, ${counted(starts, 'start')}. ${describeBudget(bench)}`,
    tables: [
      { title: 'Table 6.1. The thesis took 10, 28 and 15 days', rows: entries.map(rowOf) },
      { title: 'Figure 6.1a: EGDC by decay. The thesis is best at 0.5', rows: byDecay },
      { title: 'Figure 6.1b: EGDC by start. The thesis has 0.90 to 0.92%', rows: byStart },
    ],
    plots: {
      curves: curvesPlot('LeNet-5', entries),
      decays: percentPlot('EGDC on LeNet-5, by decay of the rate', byDecay, 'rate decay', errors),
      starts: percentPlot('EGDC on LeNet-5, by start', byStart, 'start', errors),
    },
  };
}

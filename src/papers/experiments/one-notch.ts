/** Gui 3.2.3, without its support vector machine. */
import type { Settings } from '../algorithms/settings.ts';
import type { Bench, Reproduction } from './experiment.ts';
import { median, runGroups, stoppedAlone, tally, worst } from './groups.ts';
import { curvesPlot, fitsPlot } from './plots.ts';
import { mapPoints } from './problems.ts';
import type { TrialResult } from './trial.ts';

const NRAE = { method: 'nrae', lambda: 3.5 } as const;
const CASES: readonly [label: string, settings: Settings, noisy?: boolean][] = [
  ['MSE', { method: 'mse' }],
  ['NRAE, λ = 3.5', NRAE],
  ['NRAE from ±100', { ...NRAE, initRange: 100 }],
  ['NRAE from ±0.01', { ...NRAE, initRange: 0.01 }],
  ['MSE, 6 dB', { method: 'mse' }, true],
  ['NRAE, λ = 6.5, 6 dB', { ...NRAE, lambda: 6.5 }, true],
];

export default async function oneNotch(bench: Bench): Promise<Reproduction> {
  const epochs = bench.epochs ?? (bench.full ? 1e6 : 20_000);
  const variants = CASES.map(([label, settings, noisy]) => ({
    label,
    noisy,
    problem: 'one-notch' as const,
    settings: { optimizer: 'bfgs' as const, epochs, ...settings },
  }));
  const groups = await runGroups(bench, variants, bench.starts ?? 10);
  const points = mapPoints('one-notch');
  const isHigh = ({ map }: TrialResult, at: number) => map[points.findIndex(([x]) => x >= at)] > 0.5;
  const findsNotch = (result: TrialResult) => isHigh(result, 1.8) && !isHigh(result, 2.05) && isHigh(result, 2.3);
  const rows = groups.map((group) => ({
    method: group.label,
    paper: group.settings.method === 'mse' ? 'misses it' : 'finds it',
    'finds the notch': tally(group, findsNotch),
    'median MSE': median(group),
    'worst MSE': worst(group),
    'stopped by itself': stoppedAlone(group),
    epochs: Math.round(median(group, 'epochs')),
  }));
  return {
    setting: `One notch on 1-4-1, for at most ${epochs} epochs of BFGS. A fit finds the notch if it is below 0.5 there, and above on both sides.`,
    tables: [{ title: 'One notch', rows }],
    plots: { fits: fitsPlot(groups), curves: curvesPlot(groups) },
  };
}

/** Shen, section 4. */
import type { Settings } from '../algorithms/settings.ts';
import type { Bench, Reproduction } from './experiment.ts';
import { type Group, median, runGroups, tally, type Variant, worst } from './groups.ts';
import { curvesPlot, fitsPlot } from './plots.ts';

const ITERATIONS = 1000;
const ROWS = 1000;
const SHEN: Settings = { method: 'newton', loss: 'smooth-l1', outputActivation: 'sigmoid', epochs: ITERATIONS };
/** His cost is a sum and ours a mean, so his step of 0.01 along the gradient is this. */
const BACKPROPAGATION = { optimizer: 'gd', momentum: 0, rate: 0.01 * ROWS, epochs: 20_760 } as const;
const LIKE_NEWTON = { activation: 'sigmoid', init: 'spread', scaling: 'standard' } as const;

const on = (label: string, settings: Settings): Variant => ({
  label,
  problem: 'four-regions',
  settings,
  untilCorrect: true,
});

export const printedNewton = on('Newton, fixed step', { ...SHEN, optimizer: 'fixed-newton' });
/** Shen's error, `--method newton` as it comes, and both papers together. */
export const dampedNewtons = [
  on('Newton, adaptive damping', SHEN),
  on('Newton, cross-entropy', { method: 'newton', epochs: ITERATIONS }),
  on('Newton on GDC', {
    ...LIKE_NEWTON,
    method: 'gdc',
    optimizer: 'lm',
    lambda: 10,
    outputActivation: 'linear',
    epochs: 400,
  }),
];

const rowOf = (group: Group, paper: string | null = null) => ({
  method: group.label,
  paper,
  'no errors': tally(group, ({ error }) => error === 0),
  'median rows wrong': median(group),
  'most rows wrong': worst(group),
  'median wrong of 500 unseen': median(group, 'validationError'),
  iterations: Math.round(median(group, 'epochs')),
  seconds: median(group, 'seconds'),
  'most seconds': worst(group, 'seconds'),
});

export default async function fourRegions(bench: Bench): Promise<Reproduction> {
  const starts = bench.starts ?? 10;
  const gradient = on('Backpropagation', { ...SHEN, ...LIKE_NEWTON, ...BACKPROPAGATION, method: 'mse' });
  const variants = [gradient, printedNewton, ...dampedNewtons].map(({ settings, ...own }) => ({
    ...own,
    settings: { ...settings, epochs: bench.epochs ?? settings.epochs },
  }));
  const [backpropagation, fixed, damped, ...quick] = await runGroups(bench, variants, starts);
  const printed = [
    rowOf(backpropagation, 'oscillates; 20,760 iterations'),
    rowOf(fixed, 'no errors; 1,000 iterations, 1,314 s'),
    rowOf(damped),
  ];
  return {
    setting: `Four regions, ${ROWS} rows, 2-10-10-4 of sigmoids. A run ends at its first fit with no errors.`,
    tables: [
      { title: "Shen's smooth ℓ1 error", rows: printed },
      { title: 'Other criteria, with linear outputs and adaptive damping', rows: quick.map((group) => rowOf(group)) },
    ],
    plots: {
      regions: fitsPlot([backpropagation, fixed, damped, ...quick]),
      curves: curvesPlot([backpropagation, fixed, damped]),
    },
  };
}

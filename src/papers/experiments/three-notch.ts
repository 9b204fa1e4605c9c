import { approximation, variant } from './approximation.ts';
import type { Bench, Reproduction } from './experiment.ts';
import { type Group, median, runGroups, stoppedAlone, worst } from './groups.ts';

/** The medians over the ten starts of Gui's tables 4.1 and 5.1. */
const PAPER = { mse: 1.6e-2, gdc: 2.8e-9 };
const PAPER_BY_LAMBDA = [
  { lambda: 1e6, nrae: 4.1e-3, 'nrae-mse': 2.1e-4 },
  { lambda: 1e7, nrae: 4.6e-4, 'nrae-mse': 3.8e-5 },
  { lambda: 1e8, nrae: 1.6e-7, 'nrae-mse': 3.1e-7 },
  { lambda: 1e9, nrae: 6.5e-8, 'nrae-mse': 5.7e-8 },
  { lambda: 1e10, nrae: 2.1e-5, 'nrae-mse': 1.9e-8 },
  { lambda: 1e11, nrae: 2.8e-5, 'nrae-mse': 2.4e-8 },
];
/** Of each λ, without --full. */
const SWEEP_STARTS = 3;

export default async function threeNotch(bench: Bench): Promise<Reproduction> {
  const { setting, tables, plots, clean } = await approximation(bench, 'three-notch');
  const cases = PAPER_BY_LAMBDA.flatMap((paper) =>
    (['nrae', 'nrae-mse'] as const).map((method) => {
      const { lambda } = paper;
      const label = `${method.toUpperCase()}, λ = ${lambda.toExponential()}`;
      return { variant: variant(bench, 'three-notch', label, { method, lambda }), paper: paper[method] };
    }),
  );
  const sweep = await runGroups(
    bench,
    cases.map((own) => own.variant),
    bench.starts ?? (bench.full ? 10 : SWEEP_STARTS),
  );
  const rowOf = (group: Group, paper: number) => ({
    method: group.label,
    "paper's median MSE": paper,
    'median MSE': median(group),
    'worst MSE': worst(group),
    'stopped by itself': stoppedAlone(group),
    epochs: Math.round(median(group, 'epochs')),
  });
  const labelled = (label: string, paper: number) =>
    clean.filter((group) => group.label === label).map((group) => rowOf(group, paper));
  const rows = [
    ...labelled('MSE', PAPER.mse),
    ...sweep.map((group, index) => rowOf(group, cases[index].paper)),
    ...labelled('GDC', PAPER.gdc),
  ];
  return { setting, tables: [...tables, { title: 'Tables 4.1 and 5.1', rows }], plots };
}

/** Gui 4.3.2 and the end of 5.3.2, where an epoch is one step on all rows. */
import { counted } from '../../../core/words.ts';
import type { Settings } from '../../algorithms/settings.ts';
import type { Bench, Reproduction } from '../experiment.ts';
import { type Digits, describeDigits, readDigits, setUp, VALIDATED } from './digits.ts';
import { MLP_PASSES } from './mlp.ts';
import { curvesPlot } from './plots.ts';
import { atEqualWork, describeBudget, type Entry, rowOf, runStarts, startsOf } from './run.ts';

const COMPONENTS = 40;
const PRINTED = { scaling: 'thesis', init: 'thesis', rate: 0.001 } as const;
/** Chosen on validation images. */
const RATE = { pixels: 0.003, components: 0.03 };
const PASSES = 300;

const wholeBatches = ({ full }: Bench, { training }: Digits, rate: number): Omit<Settings, 'method'> => ({
  hidden: [300],
  batch: training.examples.rows,
  rateDecay: 1,
  ...(full ? PRINTED : { rate, tempersTilt: true }),
});

async function excursions(bench: Bench, digits: Digits, inputs: keyof typeof RATE, papers: number[]): Promise<Entry[]> {
  const passes = bench.epochs ?? PASSES;
  const setup = await setUp(bench, digits, {
    ...wholeBatches(bench, digits, RATE[inputs]),
    ...VALIDATED,
    ...(bench.full
      ? { epochs: bench.epochs ?? 10_000, nraeEpochs: 500 }
      : { passes, nraeEpochs: Math.ceil(passes / 2) }),
    pca: inputs === 'components' ? Math.min(COMPONENTS, digits.training.encoding.inputs.length) : undefined,
    method: 'nrae-mse',
    lambda: 1e6,
    mseEpochs: 500,
  });
  const starts = startsOf(bench, 1);
  const tilted = await runStarts(bench, setup, starts, { label: `NRAE-MSE, ${inputs}`, paper: papers[0], changes: {} });
  const plain = { label: `MSE, ${inputs}`, paper: papers[1], changes: atEqualWork(tilted) };
  return [tilted, await runStarts(bench, setup, starts, plain)];
}

export default async function batch(bench: Bench): Promise<Reproduction> {
  const [digits, starts] = [await readDigits(bench), startsOf(bench, 1)];
  const entries = [
    ...(await excursions(bench, digits, 'pixels', [4.58, 4.7])),
    ...(await excursions(bench, digits, 'components', [2.79, 3.84])),
  ];
  const setup = await setUp(bench, digits, {
    ...wholeBatches(bench, digits, RATE.pixels),
    ...(bench.full ? { rate: 1e-4, epochs: bench.epochs ?? 15_000 } : { passes: bench.epochs ?? MLP_PASSES }),
    method: 'gdc',
  });
  const gdc = await runStarts(bench, setup, starts, { label: 'Batch GDC', paper: 10, changes: {} });
  return {
    setting: `300 hidden units on ${describeDigits(digits)}, ${counted(starts, 'start')}. ${describeBudget(bench)}`,
    tables: [
      { title: 'Table 4.2, with a sixth of the rows to validate', rows: entries.map(rowOf) },
      { title: 'Section 5.3.2, to set beside pairwise GDC in mnist-mlp', rows: [rowOf(gdc)] },
    ],
    plots: { curves: curvesPlot('Table 4.2', entries) },
  };
}

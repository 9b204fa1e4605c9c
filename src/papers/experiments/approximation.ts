/** The comparison that Gui makes on each of his four functions (4.3.1 and 5.3.1). */
import { counted } from '../../core/words.ts';
import type { Settings } from '../algorithms/settings.ts';
import type { Bench, Reproduction, ResultTable } from './experiment.ts';
import { type Group, lowest, median, runGroups, stoppedAlone, tally, type Variant, worst } from './groups.ts';
import { curvesPlot, fitsPlot } from './plots.ts';
import { type ProblemName, problems } from './problems.ts';

const PAPER = { epochs: 1e6, stallEpochs: 1000, stallChange: 1e-10 };
/** LN and LM, unless --epochs would then leave no room for excursions. */
const CYCLE = { epochs: 1e4, mostOfBudget: 1 / 4 };
/**
 * Without --full, these bound the methods that the thesis's stop rules would let run for all their epochs: a fixed λ
 * in multiply-adds, and steps of a fixed rate in epochs.
 */
const SHORT = { work: { clean: 8e10, noisy: 4e10 }, fixedRateEpochs: 2000 };

/** A variant with the thesis's stop rules. With --full it also has his plain BFGS and his first λ. */
export function variant(
  bench: Pick<Bench, 'full' | 'epochs'>,
  problem: ProblemName,
  label: string,
  given: Settings,
  noisy = false,
): Variant {
  const { method, rate } = given;
  const printed = bench.full && { optimizer: 'bfgs' as const, ...(method === 'gdc' && { lambda: 1e20 }) };
  const epochs = bench.epochs ?? (rate && !bench.full ? SHORT.fixedRateEpochs : PAPER.epochs);
  const cycle = Math.min(CYCLE.epochs, Math.ceil(CYCLE.mostOfBudget * epochs));
  const isBounded = !bench.full && (method === 'nrae' || method === 'nrae-mse');
  return {
    label,
    problem,
    noisy,
    validates: noisy && method === 'nrae-mse',
    settings: { ...PAPER, epochs, nraeEpochs: cycle, mseEpochs: cycle, ...printed, ...given },
    work: isBounded ? SHORT.work[noisy ? 'noisy' : 'clean'] : undefined,
  };
}

interface Method {
  readonly label: string;
  readonly settings: Settings;
  /** It must beat all of these from the same start. */
  readonly baselines?: readonly string[];
  /** How often the thesis says that it does. */
  readonly claim?: string;
}

const PAIRWISE = { optimizer: 'sgd', rate: 0.01 } as const;
const DESCENT = { optimizer: 'gd', rate: 0.001 } as const;
const BEATS_MSE = { baselines: ['MSE', 'MSE, self-scaled'], claim: '10 of 10' };
const NOISY: readonly Method[] = [
  { label: 'MSE', settings: { method: 'mse', optimizer: 'bfgs' } },
  { label: 'MSE, self-scaled', settings: { method: 'mse', optimizer: 'ssbfgs' } },
  { label: 'NRAE-MSE', settings: { method: 'nrae-mse', lambda: 1e6 }, ...BEATS_MSE },
];
const CLEAN: readonly Method[] = [
  ...NOISY,
  { label: 'GDC', settings: { method: 'gdc' }, ...BEATS_MSE },
  { label: 'LMS', settings: { method: 'mse', ...PAIRWISE } },
  { label: 'Pairwise GDC', settings: { method: 'gdc', ...PAIRWISE }, baselines: ['LMS'], claim: 'on average' },
  { label: 'MSE by GD', settings: { method: 'mse', ...DESCENT } },
  { label: 'GDC by GD', settings: { method: 'gdc', ...DESCENT }, baselines: ['MSE by GD'], claim: 'on average' },
];

function tableOf(title: string, methods: readonly Method[], groups: readonly Group[]): ResultTable {
  const rows = groups.map((group, index) => {
    const { baselines, claim = null } = methods[index];
    const others = groups.filter(({ label }) => baselines?.includes(label));
    const beats = tally(group, ({ error }, start) => others.every(({ results }) => error < results[start].error));
    return {
      method: group.label,
      'median MSE': median(group),
      worst: worst(group),
      lowest: lowest(group),
      'median against the true function': median(group, 'validationError'),
      'beats the baseline': baselines ? beats : null,
      paper: claim,
      'stopped by itself': stoppedAlone(group),
      epochs: Math.round(median(group, 'epochs')),
      'work, 1e9': median(group, 'work') / 1e9,
      seconds: median(group, 'seconds'),
    };
  });
  return { title, rows };
}

export async function approximation(bench: Bench, problem: ProblemName): Promise<Reproduction & { clean: Group[] }> {
  const starts = bench.starts ?? 10;
  const run = (methods: readonly Method[], noisy: boolean) =>
    runGroups(
      bench,
      methods.map(({ label, settings }) => variant(bench, problem, label, settings, noisy)),
      starts,
    );
  const [clean, noisy] = [await run(CLEAN, false), await run(NOISY, true)];
  const drawn = (all: Group[]) => all.filter(({ label }) => /^(MSE|NRAE-MSE|GDC)$/.test(label));
  const steps = bench.full ? 'BFGS, and GDC starts from λ = 1e20' : 'self-scaled BFGS, and GDC starts from λ = 1e4';
  return {
    setting: `${problems[problem].title}, ${counted(starts, 'start')}. NRAE-MSE and GDC use ${steps}. MSEs are of targets scaled to [-1, 1], and work is in multiply-adds.`,
    tables: [tableOf('Clean', CLEAN, clean), tableOf('At 6 dB', NOISY, noisy)],
    plots: { fits: fitsPlot(drawn(clean)), 'fits-noisy': fitsPlot(drawn(noisy)), curves: curvesPlot(clean) },
    clean,
  };
}

/** The comparison that Gui makes on each of his four functions (4.3.1 and 5.3.1). */
import { counted } from '../core/words.ts';
import type { Settings } from '../training/papers/settings.ts';
import type { Bench, Reproduction, ResultTable } from './experiment.ts';
import { type Contestant, type Group, median, runGroups, THESIS, tally, worst } from './groups.ts';
import { curvesPlot, fitsPlot } from './plots.ts';
import { type ProblemName, problems } from './problems.ts';

/** Multiply-adds for each start, and epochs for the pairwise methods, unless the paper's settings are asked for. */
const BUDGET = { clean: { work: 6e9, passes: 500 }, noisy: { work: 2e9, passes: 200 } };
/** Self-scaling gets far in a small part of the thesis's epochs. */
const SHORT = { optimizer: 'ssbfgs' } as const;
const PAPER = { epochs: 1e6, nraeEpochs: 1e4, mseEpochs: 1e4, stallEpochs: 1000, stallChange: 1e-10, targetLoss: 0 };

/** A contestant under the thesis's conventions, with the thesis's budget or a short one. */
export function contestant(
  bench: Bench,
  problem: ProblemName,
  label: string,
  given: Settings,
  noisy = false,
): Contestant {
  const { work, passes } = BUDGET[noisy ? 'noisy' : 'clean'];
  const firstLambda = given.method === 'gdc' && { lambda: 1e20 };
  const budget = bench.full ? { ...PAPER, ...firstLambda } : { ...SHORT, epochs: given.batch ? passes : PAPER.epochs };
  const validates = noisy && given.method === 'nrae-mse';
  return {
    label,
    problem,
    noisy,
    validates,
    settings: { ...THESIS, ...budget, ...given },
    work: bench.full ? undefined : work,
  };
}

const PAIRWISE = { optimizer: 'sgd', batch: 1 } as const;
/** Each method, with the one that it must beat, and in how many of the ten clean and noisy starts the thesis says it does. */
const METHODS: readonly { label: string; settings: Settings; baseline?: string; claims?: (string | null)[] }[] = [
  { label: 'MSE', settings: { method: 'mse' } },
  { label: 'NRAE', settings: { method: 'nrae', lambda: 1e6 }, baseline: 'MSE' },
  {
    label: 'NRAE-MSE',
    settings: { method: 'nrae-mse', lambda: 1e6 },
    baseline: 'MSE',
    claims: ['10 of 10', '10 of 10'],
  },
  { label: 'GDC', settings: { method: 'gdc' }, baseline: 'MSE', claims: ['10 of 10'] },
  { label: 'LMS', settings: { method: 'mse', ...PAIRWISE } },
  { label: 'Pairwise GDC', settings: { method: 'gdc', ...PAIRWISE }, baseline: 'LMS', claims: ['on average'] },
  { label: 'MSE, Newton', settings: { method: 'mse', optimizer: 'lm' } },
  { label: 'GDC, Newton', settings: { method: 'gdc', optimizer: 'lm' }, baseline: 'MSE, Newton' },
];

function tableOf(title: string, groups: readonly Group[]): ResultTable {
  const rows = groups.map((group, index) => {
    const { baseline, claims } = METHODS[index];
    const rival = groups.find(({ label }) => label === baseline);
    return {
      method: group.label,
      'median MSE': median(group),
      'worst MSE': worst(group),
      'median MSE against the true function': median(group, 'validationError'),
      baseline: baseline ?? null,
      'beats it': rival ? tally(group, ({ error }, start) => error < rival.results[start].error) : null,
      paper: claims?.[Number(group.noisy)] ?? null,
      epochs: Math.round(median(group, 'epochs')),
      seconds: median(group, 'seconds'),
    };
  });
  return { title, rows };
}

export async function approximation(bench: Bench, problem: ProblemName): Promise<Reproduction & { clean: Group[] }> {
  const starts = bench.starts ?? 10;
  const contestants = [false, true].flatMap((noisy) =>
    METHODS.map(({ label, settings }) => contestant(bench, problem, label, settings, noisy)),
  );
  const groups = await runGroups(bench, contestants, starts);
  const [clean, noisy] = [groups.slice(0, METHODS.length), groups.slice(METHODS.length)];
  const budget = bench.full
    ? "the thesis's 1,000,000 epochs, with GDC from λ = 1e20"
    : `${BUDGET.clean.work.toExponential()} multiply-adds or ${BUDGET.clean.passes} pairwise epochs (${BUDGET.noisy.work.toExponential()} or ${BUDGET.noisy.passes} with noise), with GDC from λ = 1e4`;
  const drawn = (all: Group[]) => all.filter(({ label }) => /^(MSE|NRAE-MSE|GDC|GDC, Newton)$/.test(label));
  return {
    setting: `${problems[problem].title}, ${counted(starts, 'start')}. Each has ${budget}. Whole batches use ${bench.full ? '' : 'self-scaled '}BFGS, or Levenberg-Marquardt where marked Newton.`,
    tables: [tableOf('Clean', clean), tableOf('At 6 dB', noisy)],
    plots: { fits: fitsPlot(drawn(clean)), 'fits-noisy': fitsPlot(drawn(noisy)), curves: curvesPlot(clean) },
    clean,
  };
}

/** Gui's tables 7.1 to 7.3 and figures 7.1 to 7.4. */
import { indices } from '../../core/arrays.ts';
import { squared } from '../../criteria/losses/squared.ts';
import { maskOf } from '../../engine/batch/engine.ts';
import { liveWeights } from '../../network/network.ts';
import type { Settings } from '../../training/papers/settings.ts';
import { gradualPruning } from '../../training/pruning/gradual.ts';
import { kroneckerCut } from '../../training/pruning/large/cut.ts';
import { misses } from '../../training/pruning/large/pruner.ts';
import type { Pruner } from '../../training/pruning/pruner.ts';
import { statisticalPruning } from '../../training/pruning/statistical.ts';
import type { Bench, Reproduction, ResultTable } from '../experiment.ts';
import { type Digits, describeDigits, readDigits, validated } from './digits.ts';
import { percentPlot } from './plots.ts';
import { engineFor, enter, errorOf, pairwise, type Run, runOn, startsOf } from './run.ts';

const SHORT_ROWS = 12_000;
const CRITICALS = Array.from(indices(15), (i) => (i + 1) / 5);

/** `paper` has the thesis's test errors before and after, and the share of the weights that it pruned. */
const NETWORKS = [
  { name: 'mlp', settings: { hidden: [300], method: 'gdc' }, paper: '2.61 to 2.49%, 40 to 50% pruned' },
  { name: 'lenet5', settings: { net: 'lenet5-classic', method: 'egdc' }, paper: '0.90 to 0.84%, 50 to 60% pruned' },
  { name: '500-1000', settings: { hidden: [500, 1000], method: 'egdc' }, paper: '1.31 to 1.29%, 20% pruned' },
  { name: '500-500-1000', settings: { hidden: [500, 500, 1000], method: 'egdc' }, paper: '1.29 to 1.27%, 30% pruned' },
] satisfies { name: string; settings: Settings; paper: string }[];
/** Only these have figures, and only these are run without --full. */
const SHALLOW = 2;

/** Gui 7.3.1: the retraining after one pass, and in each gradual round. */
const retraining = ({ full }: Bench) =>
  full
    ? { once: { epochs: 100, rate: 1e-4 }, round: { epochs: 10, rate: 1e-5, rateDecay: 1 } }
    : { once: { epochs: 2, rate: 1e-3 }, round: { epochs: 1, rate: 1e-3 } };

/** The test that `prune` makes, with the thesis's retraining by LMS. */
async function prunerFor(bench: Bench, digits: Digits, settings: Settings) {
  const { monitor, seed } = bench;
  const engine = await engineFor(bench, digits, settings);
  const { network } = engine.setup;
  const rows = { ...digits, validation: undefined };
  const pruner: Pruner = {
    cut: await kroneckerCut({ network, data: digits.training, loss: squared, seed, monitor }),
    async retrain(start) {
      await engine.setMask(maskOf(start));
      const { weights } = await runOn(engine, bench, rows, { ...settings, method: 'mse', seed }, start);
      await engine.setMask();
      return weights;
    },
    async errors(weights, data) {
      await engine.setWeights(weights);
      return misses((await engine.score(data)).outputs, data);
    },
  };
  const measure = async (weights: Float64Array, before: Run) => ({
    'pruned %': 100 * (1 - liveWeights([{ network, weights }]) / liveWeights([before])),
    'training %': await errorOf(engine, weights, digits.training),
    'test %': await errorOf(engine, weights, digits.test),
  });
  return { pruner, measure };
}

async function byCritical(bench: Bench, digits: Digits, settings: Settings, run: Run) {
  const { pruner, measure } = await prunerFor(bench, digits, { ...settings, ...retraining(bench).once });
  const rows = [];
  // The first row is retrained too, so that what retraining gains is not put down to pruning.
  for (const zc of [0, ...CRITICALS])
    rows.push({ zc, ...(await measure(await statisticalPruning(pruner, run.weights, zc), run)) });
  return rows;
}

async function gradually(bench: Bench, digits: Digits, settings: Settings, runs: readonly Run[]) {
  const { pruner, measure } = await prunerFor(bench, digits, { ...settings, ...retraining(bench).round });
  const { validation = digits.training } = digits;
  const options = {
    validation,
    monitor: bench.monitor,
    ...(bench.full ? { targetError: 0.008 } : { criticalStep: 0.4 }),
  };
  const rows = [];
  for (const [start, run] of runs.entries()) {
    const after = await measure(await gradualPruning(pruner, run.weights, options), run);
    rows.push({ start: start + 1, 'test % before': run.testError, ...after });
  }
  return rows;
}

export default async function pruning(bench: Bench): Promise<Reproduction> {
  const digits = validated(await readDigits(bench, SHORT_ROWS), bench.seed);
  const tables: ResultTable[] = [];
  const plots: Record<string, Reproduction['plots'][string]> = {};
  for (const [index, { name, paper, ...own }] of NETWORKS.slice(0, bench.full ? undefined : SHALLOW).entries()) {
    const short = !bench.full && ({ method: 'mse', epochs: 15, decayEvery: 5 } as const);
    const settings = { ...pairwise(bench), ...own.settings, ...short };
    const { runs } = await enter(bench, digits, name, null, settings);
    if (index < SHALLOW) {
      const rows = await byCritical(bench, digits, settings, runs[0]);
      tables.push({ title: `${name}, one pass at each zc`, rows });
      plots[`${name}-errors`] = percentPlot(`${name}: errors by zc`, rows, 'zc', ['training %', 'test %']);
      plots[`${name}-pruned`] = percentPlot(`${name}: weights pruned by zc`, rows, 'zc', ['pruned %']);
    }
    const rows = await gradually(bench, digits, settings, runs);
    tables.push({ title: `${name}, gradual. The thesis: ${paper}`, rows });
    plots[`${name}-gradual`] = percentPlot(`${name}: gradual pruning`, rows, 'start', ['test % before', 'test %']);
  }
  const budget = bench.full
    ? "Training and retraining are the thesis's."
    : 'LMS trains for 15 epochs, and retrains for 2 after one pass and for 1 in each of 8 gradual rounds. The deep networks of table 7.3 need --full.';
  return { setting: `${describeDigits(digits, startsOf(bench))} ${budget}`, tables, plots };
}

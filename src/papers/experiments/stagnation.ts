/** Gui 4.4. */
import * as Plot from '@observablehq/plot';
import { mean } from '../../criteria/mean.ts';
import { DenseEngine } from '../../engine/f64/engine.ts';
import { NetworkObjective } from '../../engine/f64/objective.ts';
import { jacobianRank } from '../diagnostics/rank.ts';
import type { Bench, Reproduction } from './experiment.ts';
import { runGroups, tally } from './groups.ts';
import { setUp, type TrialResult } from './trial.ts';
import { isSolved } from './xor.ts';

/** Of 2-2-1, in the order of the weight vector: layer, unit and input. */
const WEIGHT_NAMES = ['w1 11', 'w1 12', 'b1 1', 'w1 21', 'w1 22', 'b1 2', 'w2 11', 'w2 12', 'b2 1'];

function rowErrorsPlot(objective: NetworkObjective, { path }: TrialResult): Plot.PlotOptions {
  const points = path.flatMap((weights, epoch) =>
    Array.from(objective.losses(weights), (error, row) => ({ epoch, error, row: `Row ${row + 1}` })),
  );
  return {
    ariaLabel: "Each row's squared error through training",
    x: { label: 'Epoch' },
    y: { label: 'Squared error', zero: true },
    color: { legend: true },
    marks: [Plot.line(points, { x: 'epoch', y: 'error', stroke: 'row' })],
  };
}

export default async function stagnation(bench: Bench): Promise<Reproduction> {
  const epochs = bench.epochs ?? (bench.full ? 1e6 : 20_000);
  const variants = [false, true].map((perturb) => ({
    label: perturb ? 'With the remedy' : 'NRAE',
    problem: 'xor' as const,
    keepsPath: true,
    settings: { optimizer: 'bfgs' as const, method: 'nrae' as const, lambda: 1e20, epochs, perturb },
  }));
  const [plain, remedied] = await runGroups(bench, variants, bench.starts ?? 10);
  const { network, data, loss } = setUp({ ...plain, sample: {} });
  const engine = new DenseEngine(network, data);
  const ranks = await Promise.all(plain.results.map(async ({ weights }) => (await jacobianRank(engine, weights)).rank));
  const stuck = { ...plain, results: plain.results.filter((result) => !isSolved(result)) };
  const lacksRank = (result: TrialResult) => ranks[plain.results.indexOf(result)] < data.rows;

  const objective = new NetworkObjective(engine, mean(loss));
  const drawn = {
    'errors-solved': plain.results.find(isSolved),
    'errors-stagnant': stuck.results.at(0),
    'errors-remedied': remedied.results[plain.results.indexOf(stuck.results[0])],
  };
  const claims = [
    { claim: 'Starts that stagnate', paper: '4 of 10', ours: tally(plain, (result) => !isSolved(result)) },
    { claim: 'Of those, with a rank below 4', paper: '4 of 4', ours: tally(stuck, lacksRank) },
    { claim: 'Starts solved with the remedy', paper: '10 of 10', ours: tally(remedied, isSolved) },
  ];
  const starts = plain.results.map(({ error, weights }, start) => ({
    start: start + 1,
    MSE: error,
    rank: ranks[start],
    'MSE with the remedy': remedied.results[start].error,
    ...Object.fromEntries(WEIGHT_NAMES.map((name, index) => [name, weights[index]])),
  }));
  return {
    setting: `XOR on 2-2-1 under NRAE at λ = 1e20, for at most ${epochs} epochs of BFGS.`,
    tables: [
      { title: 'Stagnation', rows: claims },
      { title: 'Ranks and final weights (figure 4.5 and table 4.3)', rows: starts },
    ],
    plots: Object.fromEntries(
      Object.entries(drawn).flatMap(([name, result]) => (result ? [[name, rowErrorsPlot(objective, result)]] : [])),
    ),
  };
}

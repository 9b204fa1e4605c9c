/** Gui 3.2.2. */
import * as Plot from '@observablehq/plot';
import { nrae } from '../../criteria/nrae.ts';
import { DenseEngine } from '../../engine/f64/engine.ts';
import { NetworkObjective } from '../../engine/f64/objective.ts';
import type { Settings } from '../algorithms/settings.ts';
import type { Bench, Reproduction } from './experiment.ts';
import { type Group, runGroups, stoppedAlone, tally } from './groups.ts';
import { grid } from './problems.ts';
import { setUp, type TrialResult } from './trial.ts';

const RANGE = 15;
const SIDE = 61;
/** The next lowest minimum of XOR has an MSE of 0.5. */
export const isSolved = ({ error }: TrialResult): boolean => error < 1e-6;

const NRAE = { method: 'nrae', lambda: 0.5 } as const;
/** The thesis classifies by gradient descent, and XOR may count as classifying. */
const DESCENT = { optimizer: 'gd', rate: 0.1 } as const;
const METHODS: readonly [label: string, settings: Settings, paper?: string][] = [
  ['MSE', { method: 'mse' }, '27 of 100'],
  ['NRAE, λ = 0.5', NRAE, '100 of 100'],
  ['MSE, linear output', { method: 'mse', outputActivation: 'linear' }],
  ['NRAE, linear output', { ...NRAE, outputActivation: 'linear' }],
  ['MSE by GD', { method: 'mse', ...DESCENT }],
  ['NRAE by GD', { ...NRAE, ...DESCENT }],
  ['MSE from ±5', { method: 'mse', initRange: 5 }],
  ['NRAE from ±5', { ...NRAE, initRange: 5 }],
  ['MSE, Newton', { method: 'mse', optimizer: 'lm' }],
  ['NRAE, Newton', { ...NRAE, optimizer: 'lm' }],
  ['NRAE, with the remedy of 4.4.4', { ...NRAE, perturb: true }],
];

/** The criterion over two weights, with the others where training left them, and the path that those two took. */
function contourMap(group: Group, start: number, [across, up]: readonly number[]): Plot.PlotOptions {
  const { network, data, loss } = setUp({ ...group, sample: {} });
  const objective = new NetworkObjective(new DenseEngine(network, data), nrae(loss, group.settings.lambda ?? 0));
  const { weights, path } = group.results[start];
  const side = grid(SIDE, -RANGE, RANGE);
  const values = side.flatMap((y) => side.map((x) => objective.value(weights.with(across, x).with(up, y))));
  const steps = path.map((own) => [own[across], own[up]]);
  const axis = (weight: number) => ({ domain: [-RANGE, RANGE], label: `Weight ${weight + 1}` });
  return {
    ariaLabel: `${group.label}: the criterion, darker where higher, and training's path from the red dot`,
    width: 480,
    height: 460,
    x: axis(across),
    y: axis(up),
    color: { scheme: 'blues' },
    marks: [
      Plot.contour(values, {
        width: SIDE,
        height: SIDE,
        x1: -RANGE,
        x2: RANGE,
        y1: -RANGE,
        y2: RANGE,
        fill: Plot.identity,
        stroke: 'white',
        strokeWidth: 0.5,
        thresholds: 15,
      }),
      Plot.line(steps, { stroke: 'red', clip: true }),
      Plot.dot(steps.slice(0, 1), { fill: 'red', r: 5 }),
    ],
  };
}

export default async function xor(bench: Bench): Promise<Reproduction> {
  const epochs = bench.epochs ?? (bench.full ? 1e6 : 20_000);
  const variants = METHODS.map(([label, settings], index) => ({
    label,
    problem: 'xor' as const,
    keepsPath: index < 2,
    settings: { optimizer: 'bfgs' as const, initRange: RANGE, epochs, ...settings },
  }));
  const groups = await runGroups(bench, variants, bench.starts ?? 100);
  const [mse, tilted] = groups;
  // As in the thesis's figure, a start at which only NRAE succeeds, if there is one.
  const shown = Math.max(
    0,
    mse.results.findIndex((result, start) => !isSolved(result) && isSolved(tilted.results[start])),
  );
  const rows = groups.map((group, index) => ({
    method: group.label,
    paper: METHODS[index][2] ?? null,
    solved: tally(group, isSolved),
    'stopped by itself': stoppedAlone(group),
  }));
  return {
    setting: `XOR on 2-2-1 from weights in ±${RANGE}, for at most ${epochs} epochs of BFGS, unless a row says otherwise. Newton is Levenberg-Marquardt.`,
    tables: [{ title: 'Starts that reach an MSE below 1e-6', rows }],
    plots: { 'contours-mse': contourMap(mse, shown, [0, 1]), 'contours-nrae': contourMap(tilted, shown, [0, 1]) },
  };
}

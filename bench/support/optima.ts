// Standard test functions with known minima. The constants of `suggest` were chosen on others.
import { Random } from '../../src/core/random.ts';
import { engineering } from './engineering.ts';
import { inRanges, latinHypercube } from './generated.ts';

const { sin, PI } = Math;
const square = (low: number, high: number) => [0, 1].map(() => [low, high]);

export const optima = {
  Forrester: { ranges: [[0, 1]], f: ([x]) => (6 * x - 2) ** 2 * sin(12 * x - 4), least: -6.02074 },
  'Gramacy-Lee 1': { ranges: [[0.5, 2.5]], f: ([x]) => sin(10 * PI * x) / (2 * x) + (x - 1) ** 4, least: -0.869011 },
  Branin: { ...engineering.Branin, least: 0.397887 },
  'six-hump camel': { ...engineering['six-hump camel'], least: -1.031628 },
  'Goldstein-Price': { ...engineering['Goldstein-Price'], least: 3 },
  'Michalewicz 2': {
    ranges: square(0, PI),
    f: ([a, b]) => -sin(a) * sin((a * a) / PI) ** 20 - sin(b) * sin((2 * b * b) / PI) ** 20,
    least: -1.801303,
  },
  'Hartmann 3': { ...engineering['Hartmann 3'], least: -3.86278 },
  'Hartmann 6': { ...engineering['Hartmann 6'], least: -3.32237 },
};

/** A search that has not come within 1% of the minimum by then counts as this many runs. */
export const MOST_RUNS = 60;
export const goalOf = ({ least }: { least: number }) => least + 0.01 * Math.abs(least);

/** The first runs, which both searches are given. */
export const firstRuns = (ranges: number[][], seed: number) =>
  inRanges(ranges, latinHypercube(2 * ranges.length + 2, ranges.length, new Random(seed)));

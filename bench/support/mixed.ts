// Generated tables of 80 to 5,000 rows, clean and noisy, for timing the default method.
import { Random } from '../../src/core/random.ts';
import { deviationOf, inRanges, randomFunction, uniformPoints } from './generated.ts';

/** Noise is a share of the function's deviation. `untidy` inputs are related, and some of them skewed or rounded. */
export const MIXED = [
  { rows: 80, inputs: 2, noise: 0 },
  { rows: 100, inputs: 4, noise: 0.1 },
  { rows: 150, inputs: 6, noise: 0.03 },
  { rows: 250, inputs: 3, noise: 0 },
  { rows: 400, inputs: 7, noise: 0.4, untidy: true },
  { rows: 500, inputs: 5, noise: 0.3, classes: true },
  { rows: 600, inputs: 4, noise: 0.1 },
  { rows: 800, inputs: 6, noise: 0 },
  { rows: 1200, inputs: 10, noise: 0.25, untidy: true },
  { rows: 2000, inputs: 5, noise: 0.05 },
  { rows: 2500, inputs: 8, noise: 0.2, classes: true },
  { rows: 3000, inputs: 2, noise: 0 },
  { rows: 5000, inputs: 8, noise: 0.2, untidy: true },
];

export const nameOf = ({ rows, inputs, noise, untidy, classes }) =>
  [`${rows} × ${inputs}`, noise ? `${100 * noise}% noise` : 'clean', untidy && 'untidy', classes && 'classes']
    .filter(Boolean)
    .join(', ');

const roughened = (point: number[]) =>
  point.map((own) => 0.6 * own + 0.4 * point[0]).map((own, i) => [own, own ** 3, Math.round(12 * own) / 12][i % 3]);

/** The new rows have no noise. */
export function sampleMixed({ rows, inputs, noise, untidy, classes }, seed: number) {
  const [{ ranges, f }, random] = [randomFunction(seed, inputs), new Random(seed)];
  const points = uniformPoints(rows + 3000, inputs, random);
  const x = inRanges(ranges, untidy ? points.map(roughened) : points);
  const truth = x.map(f);
  const size = noise * deviationOf(truth);
  const values = truth.map((own) => own + size * random.normal());
  const cuts = [1, 2].map((third) => values.toSorted((a, b) => a - b)[Math.floor((third * values.length) / 3)]);
  const target = (own: number) => (classes ? ['low', 'middle', 'high'][cuts.filter((cut) => own > cut).length] : own);
  return {
    training: { x: x.slice(0, rows), y: values.slice(0, rows).map(target) },
    test: { x: x.slice(rows), y: truth.slice(rows).map(target) },
  };
}

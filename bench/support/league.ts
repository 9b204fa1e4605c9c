// The problems of the league: Latin hypercubes of engineering functions and generated ones.
import { Random } from '../../src/core/random.ts';
import { engineering } from './engineering.ts';
import { deviationOf, inRanges, latinHypercube, randomFunction, uniformPoints } from './generated.ts';

export const DESIGNS = {
  '10 rows an input': { rowsPerInput: 10, noise: 0 },
  '40 rows an input': { rowsPerInput: 40, noise: 0 },
  '30 rows an input, 3% noise': { rowsPerInput: 30, noise: 0.03 },
};

/** The generated functions that are kept out of tuning have seeds of their own. */
const generated = (first: number, count: number) =>
  Array.from({ length: count }, (_, i) => {
    const own = randomFunction(first + i, 2 + ((i + Math.floor(i / 6) * 2) % 5));
    return { name: `${own.family} ${first + i}`, ...own };
  });
const standard = Object.entries(engineering).map(([name, own]) => ({ name, ...own }));

export const FUNCTIONS = {
  tuning: [...standard.filter((_, i) => i % 3 !== 2), ...generated(0, 12)],
  unseen: [...standard.filter((_, i) => i % 3 === 2), ...generated(9000, 6)],
};

/** `test.y` is noiseless, and `test.measured` has noise like the training rows'. */
export function sampleLeague({ ranges, f }, { rowsPerInput, noise }, seed: number) {
  const random = new Random(seed);
  const x = inRanges(ranges, latinHypercube(rowsPerInput * ranges.length, ranges.length, random));
  const unseen = inRanges(ranges, uniformPoints(1000, ranges.length, random));
  const truth = unseen.map(f);
  const size = noise * deviationOf(truth);
  const measure = (y: number) => y + size * random.normal();
  return { training: { x, y: x.map(f).map(measure) }, test: { x: unseen, y: truth, measured: truth.map(measure) } };
}

// Random functions, and designs to sample them on.
import { indices } from '../../src/core/arrays.ts';
import { Random } from '../../src/core/random.ts';

const { sin, exp, tanh, log, abs, sqrt } = Math;
const some = <Item>(length: number, make: (index: number) => Item) => Array.from({ length }, (_, i) => make(i));
const along = (weights: number[], x: number[]) => weights.reduce((all, weight, i) => all + weight * x[i], 0);

/** Each maps the unit box to a number. */
const FAMILIES = {
  waves(inputs: number, random: Random) {
    const reach = some(inputs, () => random.logUniform(1, 6) / sqrt(inputs));
    const terms = some(6, () => [reach.map((own) => own * random.normal()), random.uniform(0, 7), random.normal()]);
    return (x) => terms.reduce((y, [weights, phase, size]) => y + size * sin(along(weights, x) + phase), 0);
  },
  'power law'(inputs: number, random: Random) {
    const shifts = some(inputs, () => random.logUniform(0.1, 2));
    const terms = some(2, () => [some(inputs, () => random.normal()), random.logUniform(0.3, 3)]);
    return (x) =>
      terms.reduce(
        (y, [powers, size]) =>
          y +
          size *
            exp(
              along(
                powers,
                x.map((own, i) => log((own + shifts[i]) / (0.5 + shifts[i]))),
              ),
            ),
        0,
      );
  },
  ridges(inputs: number, random: Random) {
    const terms = some(3, () => [
      some(inputs, () => (4 * random.normal()) / sqrt(inputs)),
      random.normal(),
      random.normal(),
    ]);
    return (x) =>
      terms.reduce(
        (y, [weights, bias, size]) =>
          y +
          size *
            tanh(
              along(
                weights,
                x.map((own) => own - 0.5),
              ) + bias,
            ),
        0,
      );
  },
  bumps(inputs: number, random: Random) {
    const slope = some(inputs, () => 0.3 * random.normal());
    const terms = some(2, () => [
      some(inputs, () => random.uniform()),
      random.logUniform(3, 30) / inputs,
      random.normal(),
    ]);
    return (x) =>
      terms.reduce(
        (y, [centre, steepness, size]) =>
          y + size / (1 + steepness * centre.reduce((all, own, i) => all + (own - x[i]) ** 2, 0)),
        along(slope, x),
      );
  },
  'curves and products'(inputs: number, random: Random) {
    const shapes = [
      (u) => exp(2 * u) / 3,
      (u) => sqrt(u + 0.05),
      (u) => sin(4 * u),
      (u) => 1 / (1 + 3 * u),
      (u) => u ** 3,
    ];
    const curves = some(inputs, () => shapes[random.below(shapes.length)]);
    const terms = some(inputs + 2, (i) => [i < inputs ? [i] : some(2, () => random.below(inputs)), random.normal()]);
    return (x) => terms.reduce((y, [read, size]) => y + read.reduce((all, i) => all * curves[i](x[i]), size), 0);
  },
  kinked(inputs: number, random: Random) {
    const [smooth, weights] = [
      FAMILIES.waves(inputs, random),
      some(inputs, () => (3 * random.normal()) / sqrt(inputs)),
    ];
    const knee = along(
      weights,
      some(inputs, () => random.uniform(0.3, 0.7)),
    );
    return (x) => smooth(x) / 2 + abs(along(weights, x) - knee);
  },
};

/** A function of one of the families, on ranges of its own. */
export function randomFunction(seed: number, inputs: number) {
  const random = new Random(seed);
  const [family, make] = Object.entries(FAMILIES)[seed % Object.keys(FAMILIES).length];
  const shape = make(inputs, random);
  const ranges = some(inputs, () => {
    const [width, start] = [random.logUniform(0.1, 100), [0, -0.5, random.logUniform(0.1, 3)][random.below(3)]];
    return [start * width, (start + 1) * width];
  });
  return {
    family,
    ranges,
    f: (x: number[]) => shape(x.map((own, i) => (own - ranges[i][0]) / (ranges[i][1] - ranges[i][0]))),
  };
}

export const inRanges = (ranges: number[][], points: number[][]) =>
  points.map((point) => point.map((share, i) => ranges[i][0] + share * (ranges[i][1] - ranges[i][0])));

export const uniformPoints = (rows: number, inputs: number, random: Random) =>
  some(rows, () => some(inputs, () => random.uniform()));

export function latinHypercube(rows: number, inputs: number, random: Random) {
  const orders = some(inputs, () => random.shuffle(indices(rows)));
  return some(rows, (row) => orders.map((order) => (order[row] + random.uniform()) / rows));
}

export function deviationOf(values: number[]) {
  const mean = values.reduce((all, value) => all + value / values.length, 0);
  return sqrt(values.reduce((all, value) => all + (value - mean) ** 2 / values.length, 0));
}

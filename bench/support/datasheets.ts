// Curves and grids of the kinds that firmware holds, rounded as datasheets are. Each comes with dense true values.

import { millivolts } from '../../examples/type-k.mjs';
import { Random } from '../../src/core/random.ts';

type Axis = { from: number; to: number; levels: number; log?: boolean };
type Sheet = { axes: Axis[]; f: (...x: number[]) => number; backwards?: boolean };

const axis = (random: Random, from: number, to: number, fewest: number, most: number, log = false): Axis => ({
  from,
  to,
  levels: Math.round(random.logUniform(fewest, most)),
  log,
});
const curve = (random: Random, from: number, to: number, log = false) => [axis(random, from, to, 12, 150, log)];

function thermistor(random: Random) {
  const [beta, bend] = [random.uniform(3000, 4500), random.uniform(0, 1e5)];
  return (celsius: number) => {
    const cold = 1 / (celsius + 273.15) - 1 / 298.15;
    return 1e4 * Math.exp(beta * cold - bend * cold ** 2);
  };
}

/** `backwards` marks a reading that is listed at even steps of the quantity, which is then the target. */
const KINDS: Record<string, (random: Random) => Sheet> = {
  thermistor: (r) => ({ axes: curve(r, r.uniform(-55, 0), r.uniform(85, 155)), f: thermistor(r), backwards: true }),
  divider(r) {
    const [ohms, fixed] = [thermistor(r), r.logUniform(3e3, 3e4)];
    return {
      axes: curve(r, r.uniform(-55, 0), r.uniform(85, 155)),
      f: (t) => 4096 / (1 + fixed / ohms(t)),
      backwards: true,
    };
  },
  thermocouple: (r) => ({ axes: curve(r, r.uniform(-200, 0), r.uniform(400, 1370)), f: millivolts, backwards: true }),
  battery(r) {
    const [knee, step, at] = [r.uniform(8, 30), r.uniform(0, 0.08), r.uniform(0.3, 0.7)];
    return {
      axes: curve(r, 0, 1),
      f: (s) => 3.5 + 0.5 * s ** 2 - 0.6 * Math.exp(-knee * s) + step * Math.tanh(12 * (s - at)),
    };
  },
  vapour(r) {
    const [b, c] = [r.uniform(1200, 1800), r.uniform(210, 240)];
    return { axes: curve(r, r.uniform(0, 30), r.uniform(80, 150)), f: (t) => 10 ** (8 - b / (c + t)) };
  },
  resonance(r) {
    const [damping, at] = [r.uniform(0.1, 0.6), r.logUniform(50, 300)];
    return {
      axes: curve(r, 10, 2000, true),
      f: (w) => -10 * Math.log10((1 - (w / at) ** 2) ** 2 + ((2 * damping * w) / at) ** 2),
    };
  },
  gamma(r) {
    const [power, foot] = [r.uniform(0.4, 2.6), r.uniform(5, 30)];
    return { axes: curve(r, 0, 255), f: (x) => 1000 * ((x + foot) / (255 + foot)) ** power };
  },
  efficiency(r) {
    const [copper, iron, idle] = [r.uniform(0.02, 0.08), r.uniform(0.05, 0.2), r.uniform(50, 200)];
    return {
      axes: [axis(r, r.uniform(500, 1500), 10_000, 7, 20), axis(r, r.uniform(10, 40), 250, 7, 20)],
      f: (n, t) => 100 / (1 + (copper * t * t + iron * n + 1e-5 * n * n + idle) / ((n * t) / 9.55)),
    };
  },
  engine(r) {
    const [peak, width, ripple] = [r.uniform(2500, 4500), r.uniform(1500, 3000), r.uniform(0, 6)];
    return {
      axes: [axis(r, 800, 7000, 8, 24), axis(r, 20, 100, 6, 16)],
      f: (n, p) =>
        (60 + 35 * Math.exp(-(((n - peak) / width) ** 2)) + ripple * Math.sin(n / 700)) * Math.tanh(p / (25 + n / 300)),
    };
  },
  air(r) {
    const share = r.uniform(0.3, 0.45);
    return {
      axes: [axis(r, -10, r.uniform(40, 80), 5, 10), axis(r, 70, 110, 4, 7), axis(r, 0, 1, 4, 7)],
      f: (t, p, h) => (3484 * (p - share * h * 0.611 * Math.exp((17.3 * t) / (t + 237)))) / (t + 273.15),
    };
  },
};

const valueAt = ({ from, to, log }: Axis, share: number) =>
  log ? from * (to / from) ** share : from + (to - from) * share;

/** The table of this number, and true values between its rows. The columns are x1, x2, … and y. */
export function datasheet(seed: number) {
  const [random, kind] = [new Random(seed), Object.keys(KINDS)[seed % Object.keys(KINDS).length]];
  const { axes, f, backwards } = KINDS[kind](random);
  const grid = axes.reduce<number[][]>(
    (points, own) =>
      points.flatMap((point) =>
        Array.from({ length: own.levels }, (_, level) => [
          ...point,
          Number(valueAt(own, level / (own.levels - 1)).toPrecision(5)),
        ]),
      ),
    [[]],
  );
  const values = grid.map((point) => f(...point));
  const [least, most, digits] = [Math.min(...values), Math.max(...values), 3 + random.below(3)];
  // Values over decades keep their leading digits, and others a number of decimals.
  const unit = 10 ** (Math.ceil(Math.log10(most - least)) - digits);
  const rounded = (value: number) =>
    Number(
      least > 0 && most > 100 * least ? value.toPrecision(digits) : (Math.round(value / unit) * unit).toPrecision(12),
    );
  const row = (point: number[], value: number) =>
    backwards ? { x1: value, y: point[0] } : { ...Object.fromEntries(point.map((x, i) => [`x${i + 1}`, x])), y: value };
  const between = Array.from({ length: 4000 }, () => axes.map((own) => valueAt(own, random.uniform())));
  return {
    kind,
    random,
    rows: grid.map((point, at) => row(point, rounded(values[at]))),
    truth: between.map((point) => row(point, f(...point))),
  };
}

// Made-up problems of many kinds. Each has inputs in [-1, 1], and is scored against its noiseless target.
import { Random } from '../../src/core/random.ts';

const { sin, cos, exp, abs, tanh, hypot, PI, floor } = Math;

function teacher(inputs: number, units: number) {
  const random = new Random(5);
  const draw = (length: number) => Array.from({ length }, () => random.normal());
  const hidden = Array.from({ length: units }, () => draw(inputs + 2));
  return (x) =>
    hidden.reduce((y, [out, bias, ...w]) => y + out * tanh(w.reduce((s, own, i) => s + own * x[i], bias)), 0);
}
const friedman = (x) => {
  const [a, b, c, d, e] = x.map((value) => (value + 1) / 2);
  return 10 * sin(PI * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e;
};

/** The flow of water through a borehole (Harper and Gupta), a usual test of surrogates. */
const borehole = (x) => {
  const ranges = [
    [0.05, 0.15],
    [100, 50_000],
    [63_070, 115_600],
    [990, 1110],
    [63.1, 116],
    [700, 820],
    [1120, 1680],
    [9855, 12_045],
  ];
  const [well, reach, upper, top, lower, bottom, length, flow] = ranges.map(
    ([low, high], i) => low + ((x[i] + 1) / 2) * (high - low),
  );
  const span = Math.log(reach / well);
  return (
    (2 * PI * upper * (top - bottom)) / (span * (1 + (2 * length * upper) / (span * well ** 2 * flow) + upper / lower))
  );
};

export const variety = {
  staircase: { inputs: 1, rows: 600, f: ([x]) => floor(3 * x) },
  spikes: { inputs: 1, rows: 800, f: ([x]) => x + exp(-((60 * (x - 0.3)) ** 2)) - exp(-((90 * (x + 0.5)) ** 2)) },
  chirp: { inputs: 1, rows: 1000, f: ([x]) => sin(8 * (x + 1) ** 2) },
  kink: { inputs: 1, rows: 100, f: ([x]) => abs(x - 0.2) },
  'runge, 12 rows': { inputs: 1, rows: 12, f: ([x]) => 1 / (1 + 9 * x * x) },
  'sine, 25 rows': { inputs: 1, rows: 25, f: ([x]) => sin(4 * x) },
  'noisy line, 15 rows': { inputs: 1, rows: 15, noise: 0.3, f: ([x]) => x },
  'noisy sine, 40 rows': { inputs: 1, rows: 40, noise: 0.2, f: ([x]) => sin(4 * x) },
  'noisy sine': { inputs: 1, rows: 500, noise: 0.2, f: ([x]) => sin(9 * x) },
  'noisy step': { inputs: 1, rows: 500, noise: 0.1, f: ([x]) => Number(x > 0.1) },
  ripple: { inputs: 2, rows: 900, f: (x) => cos(7 * hypot(...x)) },
  'waves, light noise': { inputs: 2, rows: 900, noise: 0.02, f: ([x, y]) => sin(5 * x) * cos(4 * y) },
  disc: { inputs: 2, rows: 800, f: (x) => Number(hypot(...x) < 0.6) },
  'teacher 6-5-1': { inputs: 6, rows: 500, f: teacher(6, 5) },
  'teacher 30-4-1': { inputs: 30, rows: 1000, f: teacher(30, 4) },
  'friedman, 5 idle inputs': { inputs: 10, rows: 600, f: friedman },
  borehole: { inputs: 8, rows: 400, f: borehole },
  'fading inputs': {
    inputs: 24,
    rows: 1200,
    f: (x) => sin(x.reduce((y, own, i) => y + own / 1.5 ** i, 0)) + x[0] * x[1],
  },
  'product among 60 inputs': { inputs: 60, rows: 1000, noise: 0.05, f: (x) => x[11] * x[37] + abs(x[5]) },
  'noisy friedman, 25 idle inputs': { inputs: 30, rows: 400, noise: 1, f: friedman },
  'noisy friedman, 80 rows': { inputs: 5, rows: 80, noise: 1, f: friedman },
  'sparse line, 200 inputs': { inputs: 200, rows: 150, noise: 0.1, f: (x) => x[0] - 2 * x[7] + x[30] },
  'pure noise': { inputs: 5, rows: 200, noise: 1, f: () => 0 },
};

export function sampleVariety({ inputs, rows, noise = 0, f }, seed = 0) {
  const random = new Random(1000 + seed);
  const draw = (length) => Array.from({ length }, () => Array.from({ length: inputs }, () => random.uniform(-1, 1)));
  const x = draw(rows);
  // The ends are known, so that a lone input is scored between the rows and not beyond them.
  if (inputs === 1) x.splice(0, 2, [-1], [1]);
  const unseen = draw(2000);
  return {
    training: { x, y: x.map((row) => f(row) + noise * random.normal()) },
    test: { x: unseen, y: unseen.map(f) },
  };
}

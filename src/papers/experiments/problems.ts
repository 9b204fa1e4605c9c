/** The papers' small problems, as raw rows. */
import { sum } from '../../core/arrays.ts';
import { Random } from '../../core/random.ts';

type Point = readonly number[];

export interface Problem {
  readonly title: string;
  /** The hidden layers that the paper uses. */
  readonly hidden: readonly number[];
  /** The range of every input. */
  readonly domain: readonly [low: number, high: number];
  /** Set where the target is the index of one of this many classes. */
  readonly classes?: number;
  target(point: Point): number;
  /** The training inputs, or the validation inputs: about half as many, and at other places. */
  points(random: Random, validation: boolean): Point[];
}

const within = (x: number, low: number, high: number) => x >= low && x <= high;

const scattered =
  (rows: number, inputs: number, low: number, high: number): Problem['points'] =>
  (random, validation) =>
    Array.from({ length: validation ? rows / 2 : rows }, () =>
      Array.from({ length: inputs }, () => random.uniform(low, high)),
    );

/** `count` even steps from `low` to `high`, with or without the ends. */
export const grid = (count: number, low: number, high: number, ends = true): number[] =>
  Array.from({ length: count }, (_, i) => low + ((high - low) * (ends ? i : i + 0.5)) / (ends ? count - 1 : count));

const plane = (side: readonly number[]) => side.flatMap((x) => side.map((y) => [x, y]));

/** Gui eq. 4.3. */
function wavelet(x: number, size: number, centre: number, width: number): number {
  const distance = (x - centre) / width;
  return (size / (Math.sqrt(2 * Math.PI) * width)) * Math.cos(Math.PI * distance) * Math.exp(-(distance ** 2) / 2);
}

const definitions = {
  xor: {
    title: 'XOR',
    hidden: [2],
    domain: [-1, 1],
    target: ([x, y]) => -Math.sign(x * y),
    points: () => plane([-1, 1]),
  },
  'one-notch': {
    title: 'One notch',
    hidden: [4],
    domain: [0, 4.1],
    target: ([x]) => Number(within(x, 1, 2) || within(x, 2.1, 3.1)),
    points: scattered(2000, 1, 0, 4.1),
  },
  'three-notch': {
    title: 'Three notches',
    hidden: [16],
    domain: [0, 4.5],
    target([x]) {
      if (x <= 1 || within(x, 2.2, 2.3) || x >= 3.5) return 0;
      if (within(x, 2.8, 3)) return 0.25;
      return within(x, 1.5, 1.7) ? 0.5 : 1;
    },
    points: scattered(2000, 1, 0, 4.5),
  },
  'fine-features': {
    title: 'Fine features',
    hidden: [15],
    domain: [0, 1],
    target: ([x]) =>
      wavelet(x, 1 / 6, 1 / 2, 1 / 6) + wavelet(x, 1 / 64, 1 / 4, 1 / 128) + wavelet(x, 1 / 64, 11 / 20, 1 / 128),
    points: scattered(2000, 1, 0, 1),
  },
  segments: {
    title: 'Under-sampled segments',
    hidden: [12],
    domain: [0, 1.5],
    target: ([x]) =>
      wavelet(x, 1 / 5, 1 / 4, 1 / 12) + wavelet(x, 1 / 5, 3 / 4, 1 / 12) + wavelet(x, 1 / 64, 5 / 4, 1 / 12),
    points(_, validation) {
      const [sparse, dense] = validation ? [25, 1000] : [50, 2000];
      const side = (low: number) => grid(sparse, low, low + 0.5, !validation);
      return [...side(0), ...grid(dense, 0.5, 1, false), ...side(1)].map((x) => [x]);
    },
  },
  square: {
    title: 'Under-sampled square',
    hidden: [9, 3],
    domain: [0, 6],
    target: ([x, y]) =>
      Number(
        (within(x, 1, 5.5) && within(y, 1, 2)) ||
          (within(x, 1, 2) && within(y, 2, 5.5)) ||
          (within(x, 3, 5.5) && within(y, 3, 5.5)),
      ),
    points(_, validation) {
      const dense = plane(validation ? grid(44, 0, 6, false) : grid(61, 0, 6));
      const sparse = plane(validation ? grid(12, 2.5, 6, false) : grid(18, 2.5, 6).slice(1));
      return [...dense.filter(([x, y]) => x <= 2.5 || y <= 2.5), ...sparse];
    },
  },
  /** Shen's figure is not to hand, so the regions are cut by his three circles and the vertical axis. */
  'four-regions': {
    title: 'Four regions',
    hidden: [10, 10],
    domain: [-4, 4],
    classes: 4,
    target: ([x, y]) => (Math.min(3, Math.floor(Math.hypot(x, y))) + 2 * Number(x < 0)) % 4,
    points: scattered(1000, 2, -4, 4),
  },
} satisfies Record<string, Problem>;

export type ProblemName = keyof typeof definitions;
export const problems: Readonly<Record<ProblemName, Problem>> = definitions;

/** Rows in the form that `fit` takes. */
export interface Sample {
  readonly x: readonly Point[];
  readonly y: readonly number[];
}

export interface SampleOptions {
  readonly seed?: number;
  /** Add Gaussian noise at 6 dB: its power is a quarter of the target's mean square. Classes stay as they are. */
  readonly noisy?: boolean;
}

export function sampleProblem(name: ProblemName, { seed = 0, noisy = false }: SampleOptions = {}) {
  const { points, target, classes } = problems[name];
  const random = new Random(seed);
  const [training, validation] = [false, true].map((isValidation): Sample => {
    const x = points(random, isValidation);
    return { x, y: x.map(target) };
  });
  if (!noisy || classes) return { training, validation };
  const deviation = Math.sqrt(sum(training.y.map((value) => value ** 2)) / training.y.length) / 2;
  const withNoise = ({ x, y }: Sample): Sample => ({ x, y: y.map((value) => value + deviation * random.normal()) });
  return { training: withNoise(training), validation: withNoise(validation) };
}

/** An even cover of a problem's domain, on which to draw a fit. */
export function mapPoints(name: ProblemName): Point[] {
  const { domain, points } = problems[name];
  const isCurve = points(new Random(0), true)[0].length === 1;
  return isCurve ? grid(600, ...domain).map((x) => [x]) : plane(grid(40, ...domain, false));
}

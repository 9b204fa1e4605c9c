// Standard test functions of the surrogate literature, on their usual ranges (as Surjanovic and Bingham list them).
const { sin, cos, exp, sqrt, log, abs, PI, hypot } = Math;
const unit = (inputs: number, low = 0, high = 1) => Array.from({ length: inputs }, () => [low, high]);
const total = (values: number[]) => values.reduce((all, value) => all + value, 0);
/** Ranges written as "low high, low high". */
const box = (text: string) => text.split(',').map((pair) => pair.trim().split(' ').map(Number));

function hartmann(steepness: number[][], centres: number[][]) {
  const depths = [1, 1.2, 3, 3.2];
  const f = (x) =>
    -total(
      depths.map(
        (depth, i) => depth * exp(-total(x.map((own, j) => steepness[i][j] * (own - centres[i][j] / 1e4) ** 2))),
      ),
    );
  return { ranges: unit(centres[0].length), f };
}

/** Every third one, from the third on, is kept out of all tuning. */
export const engineering = {
  borehole: {
    ranges: box('0.05 0.15, 100 50000, 63070 115600, 990 1110, 63.1 116, 700 820, 1120 1680, 9855 12045'),
    f: ([well, reach, upper, top, lower, bottom, length, flow]) =>
      (2 * PI * upper * (top - bottom)) /
      (log(reach / well) * (1 + upper / lower) + (2 * length * upper) / (well ** 2 * flow)),
  },
  'OTL circuit': {
    ranges: box('50 150, 25 70, 0.5 3, 1.2 2.5, 0.25 1.2, 50 300'),
    f([b1, b2, feedback, c1, c2, gain]) {
      const [base, load] = [(12 * b2) / (b1 + b2), gain * (c2 + 9)];
      return ((base + 0.74) * load + 11.35 * feedback + (0.74 * feedback * load) / c1) / (load + feedback);
    },
  },
  piston: {
    ranges: box('30 60, 0.005 0.02, 0.002 0.01, 1000 5000, 90000 110000, 290 296, 340 360'),
    f([mass, area, volume, spring, pressure, ambient, gas]) {
      const [force, energy] = [
        pressure * area + 19.62 * mass - (spring * volume) / area,
        (pressure * volume * ambient) / gas,
      ];
      const size = (area / (2 * spring)) * (sqrt(force ** 2 + 4 * spring * energy) - force);
      return 2 * PI * sqrt(mass / (spring + (area ** 2 * energy) / size ** 2));
    },
  },
  'wing weight': {
    ranges: box('150 200, 220 300, 6 10, -10 10, 16 45, 0.5 1, 0.08 0.18, 2.5 6, 1700 2500, 0.025 0.08'),
    f([area, fuel, aspect, sweep, pressure, taper, thickness, load, gross, paint]) {
      const slant = cos((sweep * PI) / 180);
      const frame = area ** 0.758 * fuel ** 0.0035 * (aspect / slant ** 2) ** 0.6 * pressure ** 0.006 * taper ** 0.04;
      return 0.036 * frame * ((100 * thickness) / slant) ** -0.3 * (load * gross) ** 0.49 + area * paint;
    },
  },
  'robot arm': {
    ranges: [...unit(4, 0, 2 * PI), ...unit(4)],
    f: (x) =>
      hypot(...[cos, sin].map((side) => total([0, 1, 2, 3].map((i) => x[4 + i] * side(total(x.slice(0, i + 1))))))),
  },
  'cantilever beam': {
    ranges: box('2.5e7 3.3e7, 200 800, 700 1300, 2 4, 2 4'),
    f: ([modulus, side, down, width, depth]) =>
      (4e6 / (modulus * width * depth)) * hypot(down / depth ** 2, side / width ** 2),
  },
  Ishigami: { ranges: unit(3, -PI, PI), f: ([a, b, c]) => sin(a) * (1 + 0.1 * c ** 4) + 7 * sin(b) ** 2 },
  Friedman: { ranges: unit(5), f: ([a, b, c, d, e]) => 10 * sin(PI * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e },
  'Park 1': {
    ranges: unit(4, 0.01),
    f: ([a, b, c, d]) => (a / 2) * (sqrt(1 + ((b + c * c) * d) / a ** 2) - 1) + (a + 3 * d) * exp(1 + sin(c)),
  },
  Branin: {
    ranges: box('-5 10, 0 15'),
    f: ([a, b]) => (b - (5.1 * a * a) / (4 * PI ** 2) + (5 * a) / PI - 6) ** 2 + 10 * (1 - 1 / (8 * PI)) * cos(a) + 10,
  },
  'Hartmann 3': hartmann(
    box('3 10 30, 0.1 10 35, 3 10 30, 0.1 10 35'),
    box('3689 1170 2673, 4699 4387 7470, 1091 8732 5547, 381 5743 8828'),
  ),
  'Hartmann 6': hartmann(
    box('10 3 17 3.5 1.7 8, 0.05 10 17 0.1 8 14, 3 3.5 1.7 10 17 8, 17 8 0.05 10 0.1 14'),
    box(
      '1312 1696 5569 124 8283 5886, 2329 4135 8307 3736 1004 9991, 2348 1451 3522 2883 3047 6650, 4047 8828 8732 5743 1091 381',
    ),
  ),
  'Dette-Pepelyshev 8': {
    ranges: unit(8),
    f: (x) =>
      4 * (x[0] - 2 + 8 * x[1] - 8 * x[1] ** 2) ** 2 +
      (3 - 4 * x[1]) ** 2 +
      16 * sqrt(x[2] + 1) * (2 * x[2] - 1) ** 2 +
      total([4, 5, 6, 7, 8].map((i) => i * log(1 + total(x.slice(2, i))))),
  },
  'Dette-Pepelyshev exponential': {
    ranges: unit(3),
    f: (x) => 100 * total([1.75, 1.5, 1.25].map((power, i) => exp(-2 / x[i] ** power))),
  },
  Currin: {
    ranges: unit(2),
    f: ([a, b]) =>
      ((1 - exp(-1 / (2 * b))) * (2300 * a ** 3 + 1900 * a * a + 2092 * a + 60)) /
      (100 * a ** 3 + 500 * a * a + 4 * a + 20),
  },
  Franke: {
    ranges: unit(2, 0, 9),
    f: ([a, b]) =>
      0.75 * exp(-((a - 2) ** 2 + (b - 2) ** 2) / 4) +
      0.75 * exp(-((a + 1) ** 2) / 49 - (b + 1) / 10) +
      0.5 * exp(-((a - 7) ** 2 + (b - 3) ** 2) / 4) -
      0.2 * exp(-((a - 4) ** 2) - (b - 7) ** 2),
  },
  'Park 2': { ranges: unit(4), f: ([a, b, c, d]) => (2 / 3) * exp(a + b) - d * sin(c) + c },
  Lim: { ranges: unit(2), f: ([a, b]) => ((30 + 5 * a * sin(5 * a)) * (4 + exp(-5 * b)) - 100) / 6 },
  'short column': {
    ranges: box('3 8, 1000 3000, 250 750'),
    f: ([strength, moment, force]) => 1 - (4 * moment) / (1125 * strength) - (force / (75 * strength)) ** 2,
  },
  'Gramacy-Lee 6': { ranges: unit(6), f: ([a, b, c, d]) => exp(sin((0.9 * (a + 0.48)) ** 10)) + b * c + d },
  'steel column': {
    ranges: box('330 470, 4e5 6e5, 4.2e5 7.8e5, 4.2e5 7.8e5, 290 310, 16 24, 290 310, 10 50, 2e5 2.2e5'),
    f([strength, dead, first, second, breadth, thickness, height, deflection, modulus]) {
      const [load, flange] = [dead + first + second, breadth * thickness];
      const buckling = (PI ** 2 * modulus * flange * height ** 2) / (2 * 7500 ** 2);
      return strength - load * (1 / (2 * flange) + (deflection * buckling) / (flange * height * (buckling - load)));
    },
  },
  'pollutant spill': {
    ranges: box('7 13, 0.02 0.12, 0.01 3, 30.01 30.295'),
    f: ([mass, diffusion, place, time]) =>
      total(
        [
          [1.5, 40],
          [1.5 - place, 40 - time],
        ].map(([gap, age]) => (mass / sqrt(diffusion * age)) * exp(-(gap ** 2) / (4 * diffusion * age))),
      ),
  },
  'six-hump camel': {
    ranges: box('-2 2, -1 1'),
    f: ([a, b]) => (4 - 2.1 * a * a + a ** 4 / 3) * a * a + a * b + (4 * b * b - 4) * b * b,
  },
  'welded beam': {
    ranges: box('0.125 1, 5 10, 5 10'),
    f([weld, length, depth]) {
      const [direct, radius] = [6000 / (Math.SQRT2 * weld * length), hypot(length, weld + depth) / 2];
      const twist =
        (6000 * (14 + length / 2) * radius) /
        (Math.SQRT2 * weld * length * (length ** 2 / 12 + (weld + depth) ** 2 / 4));
      return sqrt(direct ** 2 + twist ** 2 + (length * direct * twist) / radius);
    },
  },
  'Sobol g': {
    ranges: unit(5),
    f: (x) =>
      x.reduce((all, own, i) => (all * (abs(4 * own - 2) + [0, 1, 4.5, 9, 99][i])) / (1 + [0, 1, 4.5, 9, 99][i]), 1),
  },
  'nonlinear oscillator': {
    ranges: box('0.85 1.15, 0.7 1.3, 0.07 0.13, 0.35 0.65, 0.4 1.6, 0.4 1.6'),
    f([mass, first, second, yielding, force, time]) {
      const frequency = sqrt((first + second) / mass);
      return 3 * yielding - abs(((2 * force) / (mass * frequency ** 2)) * sin((frequency * time) / 2));
    },
  },
  'Goldstein-Price': {
    ranges: unit(2, -2, 2),
    f: ([a, b]) =>
      (1 + (a + b + 1) ** 2 * (19 - 14 * a + 3 * a * a - 14 * b + 6 * a * b + 3 * b * b)) *
      (30 + (2 * a - 3 * b) ** 2 * (18 - 32 * a + 12 * a * a + 48 * b - 36 * a * b + 27 * b * b)),
  },
};

/** Where a better run is likeliest: the expected improvement (Jones, Schonlau and Welch), over several plausible processes. */
import { argMax, indices, largest, quantile, smallest } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import type { Random } from '../../core/random.ts';
import { scaled } from '../../linalg/vector.ts';
import type { KernelColumn } from '../../training/kernel/problem.ts';
import { searchGlobally } from '../search.ts';
import { type Point, withinUnit } from '../space.ts';
import { Process, tuned } from './process.ts';
import type { Runs } from './runs.ts';

/** An optimum is a local feature, so lengths start short, and all inputs interact. */
const PRIORS = { logLength: [-0.2, 0.5], logitShare: [3, 2.5], logNoise: [-18, 6] };
/** Without the last, ripples would be taken for noise, and never searched. */
const KINDS = [
  { profile: 'gaussian', priors: PRIORS },
  { profile: 'matern', priors: PRIORS },
  { profile: 'gaussian', priors: { ...PRIORS, logLength: [-1.7, 0.5] } },
] as const;
/** Runs gather where it is good, so their mean flatters the rest. That lies this share of the way to the worst run. */
const PESSIMISM = 0.7;
/** Deviations count for this much. In full they spend runs in corners. */
const EXPLORATION = 0.7;
/** A smaller gain than this share of the results' spread is not worth a run. */
const LEAST_GAIN = 5e-4;
/** Processes whose log evidence is this far behind are dropped. */
const EVIDENCE_GAP = 4;
const SAMPLE = { anywhere: 600, nearIncumbents: 200, starts: 6 };

/** The logarithm of E max(z + Z, 0) for a standard normal Z. */
export function logImprovement(z: number): number {
  const size = Math.abs(z);
  // Mills's ratio is 1 / (size + rest). Its continued fraction converges slowly near 0, where a series does not.
  let logTail: number;
  if (size > 2.5) {
    let rest = 0;
    for (let term = 24; term > 0; term--) rest = term / (size + rest);
    logTail = Math.log(rest / (size + rest)) - (size * size) / 2;
  } else {
    let [term, series] = [size, 0];
    for (let odd = 3; odd < 50; odd += 2) [series, term] = [series + term, (term * size * size) / odd];
    logTail = Math.log(Math.exp((-size * size) / 2) * (1 + size * series) - size * Math.sqrt(Math.PI / 2));
  }
  logTail -= Math.log(2 * Math.PI) / 2;
  return z > 0 ? Math.log(z + Math.exp(logTail)) : logTail;
}

/** The results as they are, stretched near the best (for a wide bowl), and stretched near the worst (for a narrow well). */
function viewsOf(values: Float64Array): { sign: number; target: KernelColumn }[] {
  const [least, most] = [smallest(values), largest(values)];
  const offsets = values.map((value) => (value - least) / (most - least));
  const middle = quantile(offsets, 0.5);
  const warpAt = (shift: number) => ({
    logShift: Math.log(shift),
    leastLogShift: Math.log(shift / 30),
    shiftDeviation: 1.2,
    power: [0.3, 0.4],
    isNatural: false,
  });
  return [
    { sign: 1, target: { values: offsets } },
    { sign: 1, target: { values: offsets, warp: warpAt(0.3 * Math.max(1e-6, middle)) } },
    { sign: -1, target: { values: offsets.map((own) => 1 - own), warp: warpAt(0.5 * Math.max(1e-3, 1 - middle)) } },
  ];
}

interface Hypothesis {
  readonly process: Process;
  readonly logWeight: number;
  /** The least mean at any run, which noise cannot flatter, and how far a new run must lie below it. */
  readonly best: number;
  readonly margin: number;
}

async function hypothesesIn(runs: Runs, results: Float64Array, monitor: Monitor): Promise<Hypothesis[]> {
  const fits = [];
  for (const { sign, target } of viewsOf(results))
    for (const { profile, priors } of KINDS) {
      const problem = runs.problem(profile, [target], priors);
      fits.push({ problem, sign, ...(await tuned(problem, monitor)) });
    }
  const top = Math.min(...fits.map(({ value }) => value));
  return fits
    .filter(({ value }) => value <= top + EVIDENCE_GAP)
    .map(({ problem, settings, sign, value }) => {
      const { shape, centres, noise, targets, variances } = Process.of(problem, settings);
      const values = scaled(targets[0], sign);
      const process = new Process(shape, centres, noise, [values], [PESSIMISM * largest(values)], variances);
      const best = smallest(process.at(centres).means);
      return { process, best, margin: LEAST_GAIN * (quantile(values, 0.9) - best), logWeight: top - value || 0 };
    });
}

/** A planned run is taken to give what is expected of it (Ginsbourger's kriging believer), which spreads a batch. */
function believing(hypothesis: Hypothesis, places: Float64Array[]): Hypothesis {
  const { means } = hypothesis.process.at(places);
  return {
    ...hypothesis,
    process: hypothesis.process.believing(places, means),
    best: Math.min(hypothesis.best, smallest(means)),
  };
}

/** The logarithm of the expected improvement. */
function logExpectedImprovement(hypotheses: readonly Hypothesis[], places: Float64Array[]): Float64Array {
  const each = hypotheses.map(({ process, best, logWeight, margin }) => {
    const { means, shares } = process.at(places);
    return means.map((mean, at) => {
      const deviation = EXPLORATION * Math.sqrt(shares[at] * process.variances[0]);
      return logWeight + Math.log(deviation) + logImprovement((best - margin - mean) / deviation);
    });
  });
  return each[0].map((_, at) => {
    let [top, total] = [-Infinity, 0];
    for (const own of each) top = Math.max(top, own[at]);
    for (const own of each) total += Math.exp(own[at] - top);
    return top + Math.log(total);
  });
}

/** Less is better in `results`, and `incumbents` are the best runs. Each call of the result gives one more run. */
export async function improving(
  runs: Runs,
  results: Float64Array,
  incumbents: readonly Point[],
  random: Random,
  monitor: Monitor,
) {
  const { space } = runs;
  let hypotheses = await hypothesesIn(runs, results, monitor);
  if (runs.open[0].length > 0) hypotheses = hypotheses.map((hypothesis) => believing(hypothesis, runs.open));
  const score = (points: readonly Point[]) =>
    Array.from(logExpectedImprovement(hypotheses, runs.placesOf(points)), (improvement) =>
      Float64Array.of(-Math.asinh(improvement)),
    );
  return (): Point => {
    const near = Array.from(indices(SAMPLE.nearIncumbents), (at) => {
      const reach = random.logUniform(0.003, 0.3);
      return space.snapped(
        incumbents[at % incumbents.length].map((share) => withinUnit(share + reach * random.normal())),
      );
    });
    const sample = [...space.sample(SAMPLE.anywhere, random), ...near];
    const ends = searchGlobally({ space, equalities: 0, precision: 1e-3, score }, sample, SAMPLE.starts).map(
      ({ point }) => point,
    );
    const point = ends[runs.areNew(ends).indexOf(true)] ?? bestNew(sample);
    hypotheses = hypotheses.map((hypothesis) => believing(hypothesis, runs.placesOf([point])));
    return point;
  };

  function bestNew(sample: readonly Point[]): Point {
    const areNew = runs.areNew(sample);
    return sample[
      argMax(logExpectedImprovement(hypotheses, runs.placesOf(sample)).map((own, at) => (areNew[at] ? own : -Infinity)))
    ];
  }
}

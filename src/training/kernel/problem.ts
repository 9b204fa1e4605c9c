/** What a layer of kernel units is tuned on, and the priors of its settings. */
import { policy } from '../../auto/policy.ts';
import { pick } from '../../core/arrays.ts';
import type { ProfileName } from '../../network/profiles.ts';

/** Where the origin of a column's transform is expected, as logarithms of its distance from the column, in ranges. */
export interface WarpPrior {
  readonly logShift: number;
  readonly leastLogShift: number;
  /** Whether that origin is the column's own zero. */
  readonly isNatural: boolean;
  /** Normal priors in place of the usual: that of the power, and the deviation of `logShift`. */
  readonly power?: readonly number[];
  readonly shiftDeviation?: number;
}

export interface KernelColumn {
  /** With a `warp`, these run from 0 to 1, and their transform is learnt. */
  readonly values: Float64Array;
  readonly warp?: WarpPrior;
  /** Its values are indices, which are all equally far apart. */
  readonly isCategory?: boolean;
  /** The rows cannot show a finer pattern than this, in deviations of the column. */
  readonly leastLength?: number;
}

export interface KernelProblem {
  readonly profile: ProfileName;
  readonly inputs: readonly KernelColumn[];
  /** They share the settings, but for their transforms and variances. */
  readonly targets: readonly KernelColumn[];
  /** The rows' noise is a sum of these patterns, each of a learnt size. A lone target's transform bends the second. */
  readonly noises: readonly Float64Array[];
  /** In place of the policy's. */
  readonly priors?: Partial<Record<'logLength' | 'logitShare' | 'logNoise', readonly number[]>>;
}

/** Settings are one vector: these for each input, then the last two for each target, then the log size of each noise. */
export const [LOG_LENGTH, LOGIT_SHARE, POWER, LOG_SHIFT] = [0, 1, 2, 3];

export const placesIn = ({ inputs, targets, noises }: KernelProblem) => ({
  input: (input: number) => 4 * input,
  /** `POWER` and `LOG_SHIFT` are counted from here, as for an input. */
  target: (target: number) => 4 * inputs.length + 2 * target - POWER,
  noise: (noise: number) => 4 * inputs.length + 2 * targets.length + noise,
  size: 4 * inputs.length + 2 * targets.length + noises.length,
});

/** A normal prior within bounds. A deviation of 0 fixes the setting. */
export interface Prior {
  readonly mean: number;
  readonly deviation: number;
  readonly least: number;
  readonly most: number;
}

const prior = ([mean, deviation]: readonly number[], least = mean, most = mean): Prior => ({
  mean,
  deviation,
  least,
  most,
});

function warpPriors({ warp }: KernelColumn, isInput: boolean): Prior[] {
  if (!warp) return [prior([1, 0]), prior([0, 0])];
  const { power, plainPowerDeviation } = policy.transforms;
  const powers = warp.power ?? (warp.isNatural && isInput ? power : [1, plainPowerDeviation]);
  return [
    isInput ? prior(powers, ...policy.transforms.inputPowers) : prior(powers, ...policy.transforms.targetPowers),
    prior([warp.logShift, warp.shiftDeviation ?? 1], warp.leastLogShift, 4),
  ];
}

export function priorsOf({ inputs, targets, noises, priors }: KernelProblem): Prior[] {
  const { logLength, logitShare, logNoise } = { ...policy.kernel, ...priors };
  // The more inputs, the further apart the rows.
  const length = logLength[0] + Math.log(inputs.length) / 2;
  return [
    ...inputs.flatMap((input) => [
      input.isCategory ? prior([length, 0]) : prior([length, logLength[1]], Math.log(input.leastLength ?? 1e-3), 9),
      prior(logitShare, -20, 10),
      ...warpPriors(input, true),
    ]),
    ...targets.flatMap((target) => warpPriors(target, false)),
    ...noises.map(() => prior(logNoise, -32, 6)),
  ];
}

export const withinBounds = (settings: Float64Array, priors: readonly Prior[]): Float64Array =>
  settings.map((value, at) => Math.min(priors[at].most, Math.max(priors[at].least, value)));

/** A place to tune from. `power` is that of the columns with a natural origin. */
export interface KernelStart {
  readonly logLength: number;
  readonly logNoise: number;
  readonly power?: number;
}

export function settingsAt(problem: KernelProblem, { logLength, logNoise, power = 1 }: KernelStart): Float64Array {
  const [at, settings] = [placesIn(problem), Float64Array.from(priorsOf(problem), ({ mean }) => mean)];
  problem.inputs.forEach(({ warp }, input) => {
    const length = logLength + Math.log(problem.inputs.length) / 2;
    settings.set([length, 0, warp?.isNatural ? power : 1], at.input(input));
  });
  for (const [target, { warp }] of problem.targets.entries())
    settings[at.target(target) + POWER] = warp?.isNatural ? power : 1;
  return settings.fill(logNoise, at.noise(0));
}

/** What carries over from one problem to another with the same inputs. */
export interface Tuning {
  readonly logLengths: readonly number[];
  readonly logitShares: readonly number[];
  readonly logNoises: readonly number[];
}

export function tuningOf(problem: KernelProblem, settings: Float64Array): Tuning {
  const at = placesIn(problem);
  const [logLengths, logitShares] = [LOG_LENGTH, LOGIT_SHARE].map((own) =>
    problem.inputs.map((_, input) => settings[at.input(input) + own]),
  );
  return { logLengths, logitShares, logNoises: Array.from(settings.subarray(at.noise(0))) };
}

/** With no transforms yet. */
export function settingsFrom(problem: KernelProblem, { logLengths, logitShares, logNoises }: Tuning): Float64Array {
  const [at, settings] = [placesIn(problem), settingsAt(problem, { logLength: 0, logNoise: logNoises[0] })];
  for (const [input, logLength] of logLengths.entries()) settings.set([logLength, logitShares[input]], at.input(input));
  settings.set(logNoises.slice(0, problem.noises.length), at.noise(0));
  return settings;
}

export function rowsOfProblem(problem: KernelProblem, rows: ArrayLike<number>): KernelProblem {
  const taken = (column: KernelColumn) => ({ ...column, values: pick(column.values, rows) });
  const { inputs, targets, noises } = problem;
  return {
    ...problem,
    inputs: inputs.map(taken),
    targets: targets.map(taken),
    noises: noises.map((noise) => pick(noise, rows)),
  };
}

/** How long a run lasts, and the rates that depend on that. */
import { multiplyAdds, type Network } from '../../network/network.ts';
import { PACING } from './gdc.ts';
import { LEARNING_WORK } from './pairwise.ts';
import { pixelRate } from './pixels.ts';
import type { SessionOptions } from './session.ts';
import { descendsOnPixels, type Settings } from './settings.ts';

const EFFORT = { quick: 0.2, normal: 1, thorough: 5 };
/** At normal effort, where --epochs is not given. */
const BUDGET = { epochs: 50_000, work: 8e10, passes: 60, rowsSeen: 2e6 };
/** On images the rate halves, as in the thesis, but at a pace that fits so many rates into the epochs at λ = 0. */
const RATES = 6;
/** Fmin for float32, in which a row of less weight than this moves nothing. */
const SINGLE_FLOAT_MIN = 1e-8;

function passesOf({ passes, effort = 'normal' }: Settings, rows: number): number {
  return passes ?? Math.ceil(EFFORT[effort] * Math.min(Math.max(BUDGET.passes, BUDGET.rowsSeen / rows), BUDGET.epochs));
}

/** The limits of a session, and what all its phases share. */
export function limitsOf(settings: Settings, network: Network, rows: number): Omit<SessionOptions, 'monitor'> {
  const { epochs, batch, targetLoss = 1e-10, floatMin = batch && SINGLE_FLOAT_MIN, smoothing } = settings;
  const effort = EFFORT[settings.effort ?? 'normal'];
  const shared = { targetLoss, phase: { smoothing, cutoff: floatMin && Math.log(floatMin) } };
  if (epochs) return { ...shared, epochs };
  if (!batch) return { ...shared, epochs: effort * BUDGET.epochs, work: effort * BUDGET.work };
  // Counted in work, so that the epochs which Algorithm 5 makes cheap leave more for the others.
  return { ...shared, epochs: Infinity, work: passesOf(settings, rows) * LEARNING_WORK * rows * multiplyAdds(network) };
}

/** The settings with the rate and its decay filled in, where those of a table would not do. */
export function withRates(settings: Settings, network: Network, rows: number): Settings {
  if (!descendsOnPixels(settings)) return settings;
  const { method, rate, rateDecay, decayEvery, batch = 1, epochs = passesOf(settings, rows) } = settings;
  const decaying = method === 'gdc' || method === 'egdc' ? 1 - PACING.miniBatch.all : 1;
  return {
    ...settings,
    rate: rate ?? pixelRate(network, Math.min(batch, rows)),
    tempersTilt: settings.tempersTilt ?? rate === undefined,
    rateDecay: rateDecay ?? 0.5,
    decayEvery: decayEvery ?? (rateDecay ? undefined : Math.ceil((decaying * epochs) / RATES)),
  };
}

import type { Random } from '../../core/random.ts';
import type { DenseEngine } from '../../engine/f64/engine.ts';
import type { Point } from '../../optimize/driver.ts';
import { jacobianRank } from '../diagnostics/rank.ts';
import { thesisWeights } from './conventions.ts';
import type { Result, Session } from './session.ts';
import { type Stall, settled } from './stall.ts';

const SMALL_WEIGHT = 0.01;
const MOST_PERTURBATIONS = 50;

/**
 * The remedy of Gui 4.4.4: if the Jacobian lacks rank, redraws the weights below 0.01. Where that restores no rank,
 * as when units are saturated, it takes in ever larger weights. Gives nothing if the rank is full or cannot be raised.
 */
export async function perturb(engine: DenseEngine, weights: Float64Array, random: Random) {
  const { rank, fullRank } = await jacobianRank(engine, weights);
  if (rank === fullRank) return undefined;
  const fresh = thesisWeights(engine.network, random);
  for (const limit of [SMALL_WEIGHT, 0.1, 1, 10, Infinity]) {
    const perturbed = weights.map((weight, i) => (Math.abs(weight) < limit ? fresh[i] : weight));
    if ((await jacobianRank(engine, perturbed)).rank > rank) return perturbed;
  }
  return undefined;
}

export interface PerturbedOptions {
  readonly lambda: number;
  readonly stall: Stall;
  readonly engine: DenseEngine;
  readonly random: Random;
}

/** Algorithm 1, perturbed each time that it stagnates. It gives the lowest point of all attempts. */
export async function perturbedNrae(session: Session, options: PerturbedOptions): Promise<Result> {
  const { lambda, stall, engine, random } = options;
  let lowest: Point = { weights: session.start, value: Infinity };
  for (let start = session.start, attempt = 0; ; attempt++) {
    const { best, weights, stop } = await session.train({ lambda }, start, [settled(stall)], session.mode.track());
    if (best.value < lowest.value) lowest = best;
    const next = session.end || attempt === MOST_PERTURBATIONS ? undefined : await perturb(engine, weights, random);
    if (!next) return session.resultUnlessValidated({ weights: lowest.weights, stop });
    session.trace.push({ step: session.epochs, loss: session.latest.loss, lambda, event: 'restart' });
    start = next;
  }
}

/** One network by global search: first without the held-back rows, which gives the honest error, and then with them. */

import { indices } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import type { Dataset } from '../data/dataset.ts';
import type { ActivationName } from '../network/activations.ts';
import { describeNetwork, type Network, weightCount } from '../network/network.ts';
import { canSearch, FEWEST_STEPS, newtonWork, SLACK, SMALL_TABLE_WORK, searchRows, searchStepWork } from './budget.ts';
import { sampleOf } from './folds.ts';
import { convexified } from './goals/worst.ts';
import { heldOutBy } from './measures.ts';
import type { Chain } from './search/chain.ts';
import { type Found, NOISE_FLOOR, search } from './search/search.ts';
import type { Fitted, Study } from './study.ts';

const CHAINS = 4;
/** At normal effort. More steps seldom find a better fit of one shape. */
const MOST_STEPS = 4000;
/** The share of a fit's work that a single network may take, and the share of that spent before all rows join. */
const SHARE = { given: 0.25, growing: 0.5 };
const TRIAL_SHARE = 0.3;
const FINISHING_STEPS = { close: 12, noisy: 4 };

export interface Shapes {
  /** The chains start from these in turn. */
  readonly networks: readonly Network[];
  /** Whether the search may add units. */
  readonly grow?: boolean;
  /** Weights for the one network, in place of random ones. */
  readonly start?: Float64Array;
  /** See `Problem`. */
  readonly separates?: boolean;
}

/** Both shapes with each activation that is allowed. tanh suits steps and classes, and SiLU suits smooth curves. */
export function mixedNetworks(study: Study, shallow: number[], deep: number[], only?: ActivationName): Network[] {
  const [first, second] = [only ?? 'tanh', only ?? (study.classifies ? 'tanh' : 'silu')];
  return [shallow, deep, shallow, deep].map((hidden, at) => study.network(hidden, at % 3 === 0 ? first : second));
}

/** The one shape that was asked for, or small ones to grow from. */
export function startingShapes(study: Study, only?: ActivationName): Shapes {
  const { hidden } = study.recipe;
  const [given] = study.context.start ?? [];
  if (given) return { networks: [given.network], start: given.weights };
  if (hidden !== undefined) return { networks: [study.network([hidden].flat())] };
  const width = Math.max(2, Math.min(study.classifies ? 12 : 6, Math.floor(study.data.rows / 3)));
  const mixed = mixedNetworks(study, [width], [width, Math.ceil(0.6 * width)], only);
  const networks = study.folds.length > 0 ? mixed : [mixed[0], mixed[2], mixed[0], study.network([])];
  return { networks, grow: true };
}

export function requireSearch(study: Study, network: Network, option: string): void {
  if (!canSearch(study.data, network, 5 * SLACK))
    throw new InputError(
      `${option} needs second-order steps, which ${describeNetwork(network)} is too large for. Use fewer inputs or units.`,
    );
}

export function searchWork(study: Study, { networks: [network], grow, separates }: Shapes): number {
  const step = searchStepWork(network, study.data);
  // Intricate boundaries take many steps, however few the rows.
  const share =
    SHARE[grow || separates ? 'growing' : 'given'] *
    Math.max(study.work, separates ? study.effort * SMALL_TABLE_WORK : 0);
  // Few weights leave few basins to try, unless only the very best will do. Few rows cannot tell basins apart.
  const weights = weightCount(network);
  const isExacting = study.recipe.goal === 'worst' || study.recipe.tolerance !== undefined;
  const worthwhile = separates
    ? 1
    : Math.min(1, isExacting ? 1 : (weights / 46) ** 2.4, study.data.y.length / weights / 14);
  const most = grow ? Infinity : MOST_STEPS * worthwhile * study.effort * step;
  return Math.max(FEWEST_STEPS * step, Math.min(most, share));
}

export const chainsOf = ({ effort }: Study, { networks, start }: Shapes): Chain[] =>
  Array.from({ length: effort > 1 ? 2 * CHAINS : CHAINS }, (_, chain) => ({
    network: networks[chain % networks.length],
    start,
  }));

/** The same chains, to be judged anew on other rows. */
const carried = ({ chains }: Found): Chain[] =>
  chains.map(({ network, best }) => ({ network, best: { ...best, score: Infinity, settled: false } }));

/** The search without the first fold's rows. */
export function trialSearch(study: Study, shapes: Shapes, share = TRIAL_SHARE): Promise<Found> {
  const whole = searchWork(study, shapes);
  const data = sampleOf(study.data, study.folds[0].rest, searchRows(shapes.networks[0]), study.random);
  const [work, chains] = [share * whole, chainsOf(study, shapes)];
  return search(study, { data, chains, work, ahead: whole - work, grow: shapes.grow, separates: shapes.separates });
}

/** `share` is the part of the search's work that is left after the trial. */
export async function fitSingle(
  study: Study,
  shapes: Shapes,
  earlier?: Found,
  share = 1 - TRIAL_SHARE,
): Promise<Fitted> {
  const { data, folds, random } = study;
  const finish = async (found: Found) =>
    study.recipe.goal === 'worst'
      ? convexified(
          study,
          found.data,
          found.chains.map(({ best }) => best),
        )
      : found.best;
  const trial = earlier ?? (folds.length > 0 ? await trialSearch(study, shapes) : undefined);
  const tried = trial && (await finish(trial));
  const heldOut = tried && heldOutBy(tried, data, folds[0].held);
  if (tried && study.interruption) return { members: [tried], stop: study.interruption, notes: [], heldOut };

  const { network } = trial?.best ?? { network: shapes.networks[0] };
  const whole = searchWork(study, shapes);
  const sample: Dataset = sampleOf(data, indices(data.rows), (shapes.grow ? 3 : 1) * searchRows(network), random);
  const finishing = sample === data ? 0 : FINISHING_STEPS.close * newtonWork(network, data);
  const chains = trial ? carried(trial) : chainsOf(study, shapes);
  const work = (trial ? share : 1) * whole;
  const { grow, separates } = shapes;
  // Many more rows may show detail that passed for noise.
  const found =
    trial?.isFinal && sample.rows < 2 * trial.data.rows
      ? { ...trial, stop: NOISE_FLOOR }
      : await search(study, { data: sample, chains, work, ahead: finishing, grow, separates });
  let last = found;
  if (found.data !== data && !study.interruption) {
    const work =
      FINISHING_STEPS[found.isFinal && sample !== data ? 'noisy' : 'close'] * newtonWork(found.best.network, data);
    last = await search(study, { data, chains: carried(found).slice(0, 1), work, ahead: 0, descendOnly: true });
  }
  const members = [await finish(last)];
  return { members, stop: study.interruption ?? found.stop, notes: [], heldOut };
}

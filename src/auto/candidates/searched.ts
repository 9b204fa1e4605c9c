/** One network by global search, which suits clean data. */

import { Random } from '../../core/random.ts';
import { type Dataset, someRows, subset } from '../../data/dataset.ts';
import type { Fold } from '../../data/split/splitter.ts';
import { outputsOf } from '../../engine/predict/predictor.ts';
import { type Member, type Network, weightCount } from '../../network/network.ts';
import { newtonWork } from '../../training/newton/work.ts';
import { searchRows, searchStepWork } from '../budget.ts';
import { policy } from '../policy.ts';
import type { Chain } from '../search/chain.ts';
import { type Found, search } from '../search/search.ts';
import type { Study } from '../study.ts';
import type { Candidate } from './candidate.ts';
import type { Fit } from './job.ts';

export interface Shapes {
  /** The chains start from these in turn. */
  readonly networks: readonly Network[];
  /** Whether the search may add units. */
  readonly grow?: boolean;
  /** Weights for the one network, in place of random ones. */
  readonly start?: Float64Array;
  /** See `Problem` and `SearchPlan`. */
  readonly separates?: boolean;
  readonly apart?: boolean;
  /** In place of the usual budget. */
  readonly work?: number;
}

/** Both shapes with each activation. tanh suits steps and classes, and SiLU suits smooth curves. */
function mixedNetworks(study: Study, shallow: number[], deep: number[]): Network[] {
  const second = study.classifies ? 'tanh' : 'silu';
  return [shallow, deep, shallow, deep].map((hidden, at) => study.network(hidden, at % 3 === 0 ? 'tanh' : second));
}

export function growingShapes(study: Study): Shapes {
  const width = Math.max(
    2,
    Math.min(
      policy.search.firstWidth * (study.classifies ? 2 : 1),
      Math.floor(study.data.rows / policy.search.rowsPerUnit),
    ),
  );
  return { networks: mixedNetworks(study, [width], [width, Math.ceil(policy.search.secondLayer * width)]), grow: true };
}

export function searchWork(
  { data, work, run }: Study,
  { networks: [network], grow, separates, apart }: Shapes,
): number {
  const step = searchStepWork(network, data);
  // Intricate boundaries take many steps, however few the rows.
  const share = separates
    ? Math.max(work, run.effort * policy.budget.table)
    : grow || apart
      ? work / policy.search.growingParts
      : work / policy.search.fixedParts;
  // Few rows cannot tell one basin from another.
  const worthwhile = separates ? 1 : Math.min(1, data.y.length / weightCount(network) / policy.newton.valuesPerWeight);
  const most = grow || apart ? Infinity : policy.search.mostSteps * worthwhile * run.effort * step;
  return Math.max(policy.newton.steps * step, Math.min(most, share));
}

export const chainsOf = ({ run }: Study, { networks, start, apart }: Shapes): Chain[] =>
  Array.from({ length: apart ? networks.length : policy.search.chains * (run.effort > 1 ? 2 : 1) }, (_, chain) => ({
    network: networks[chain % networks.length],
    start,
  }));

/** The same chains, to be judged anew on other rows. */
const carried = ({ chains }: Found): Chain[] =>
  chains.map(({ network, best }) => ({ network, best: { ...best, score: Infinity, settled: false } }));

type Traits = Pick<Candidate, 'name' | 'wave' | 'suits' | 'follows' | 'startsEarly'>;

/** `rowsOf` gives the rows to learn from, for a fold or for the final fit. */
export function searchedCandidate(
  study: Study,
  traits: Traits,
  shapes: Shapes,
  rowsOf = async (fold?: Fold) => study.training(fold),
): Candidate {
  const { networks, grow, separates, apart } = shapes;
  const [whole, random] = [shapes.work ?? searchWork(study, shapes), new Random(study.run.random.seed())];
  const trialWork = Math.max(
    (whole * policy.search.trialShare * (apart ? 2 : 1)) / Math.sqrt(study.depths.needed),
    (policy.newton.steps * searchStepWork(networks[0], study.data)) / 2,
  );
  const finished = async ({ data, chains }: Found) =>
    study.member(
      await study.goal.finish(
        study,
        data,
        chains.map(({ best }) => best),
      ),
    );
  let first: Found | undefined;

  async function trial(fold: Fold, rows: Dataset): Promise<Fit | undefined> {
    if (study.run.interruption) return undefined;
    const data = someRows(rows, searchRows(networks[0]));
    const found = await search(study, {
      data,
      chains: chainsOf(study, shapes),
      work: trialWork,
      competes: !study.hidden,
      grow,
      separates,
      apart,
      random,
    });
    first ??= found;
    const member = await finished(found);
    return { member, work: found.work, outputs: outputsOf(member, subset(study.data, fold.held)) };
  }

  async function refit(data: Dataset): Promise<Member[]> {
    if (study.run.interruption) return [];
    const sample = someRows(
      data,
      (grow ? policy.newton.descentSamples : 1) * searchRows(first?.best.network ?? networks[0]),
    );
    const plan = {
      data: sample,
      chains: first ? carried(first) : chainsOf(study, shapes),
      grow: grow || apart,
      separates,
      random,
    };
    // Many more rows may show detail that passed for noise.
    const isFinal = first?.isFinal && sample.rows < 2 * first.data.rows;
    const found = isFinal && first ? first : await search(study, { ...plan, work: whole - (first ? trialWork : 0) });
    if (found.data === data || study.run.interruption) return [await finished(found)];
    const work = policy.search.finishingSteps * newtonWork(found.best.network, data);
    return [
      await finished(
        await search(study, { data, chains: carried(found).slice(0, 1), work, descendOnly: true, random }),
      ),
    ];
  }

  return {
    ...traits,
    work: trialWork,
    trial: (fold) => rowsOf(fold).then((rows) => trial(fold, rows)),
    refit: () => rowsOf().then(refit),
  };
}

/**
 * Growth adds units to a fit whose weights already cancel finely, and on smooth data that gains little. The largest
 * networks that the rows can determine, descending from the start, often get further.
 */
export function largestShapes(study: Study): Shapes {
  const [{ outputs }, { length: rows }] = [study.data, study.folds[0].rest];
  const fits = (network: Network) =>
    policy.search.leastValuesPerWeight * weightCount(network) <= rows * outputs &&
    2 * policy.newton.steps * searchStepWork(network, { rows, outputs }) <= study.work / policy.search.parts;
  const networks = [
    (width: number) => [width, Math.ceil(policy.search.largeSecondLayer * width)],
    (width: number) => [width],
  ].map((sizes) => {
    let width = 2;
    while (fits(study.network(sizes(width + 1)))) width++;
    return study.network(sizes(width), 'silu');
  });
  return { networks, apart: true };
}

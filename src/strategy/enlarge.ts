/**
 * Growth adds units to a fit whose weights already cancel finely, and on smooth data that gains little. A large
 * network that descends from the start often gets further.
 */
import { type Member, type Network, weightCount } from '../network/network.ts';
import { hiddenActivation } from '../network/units.ts';
import { searchRows, searchStepWork } from './budget.ts';
import { sampleOf } from './folds.ts';
import { type Found, search } from './search/search.ts';

import type { Study } from './study.ts';

const STEPS = 180;
const VALUES_PER_WEIGHT = 1.2;
/** A network that is not this many times as large as the grown one is not worth a new start. */
const LEAST_GROWTH = 1.3;
const SHAPES = [(width: number) => [width, Math.ceil((2 * width) / 3)], (width: number) => [width]];

/** The largest of each depth that the rows can determine, and that can take its steps within `work`. */
function largestNetworks(study: Study, like: Member, work: number): Network[] {
  const { outputs } = study.data;
  const { length: rows } = study.folds[0].rest;
  const fits = (network: Network) =>
    VALUES_PER_WEIGHT * weightCount(network) <= rows * outputs &&
    STEPS * searchStepWork(network, { rows, outputs }) <= work;
  return SHAPES.map((sizes) => {
    const networkOf = (width: number) => study.network(sizes(width), hiddenActivation(like));
    let width = 2;
    while (fits(networkOf(width + 1))) width++;
    return networkOf(width);
  });
}

/** A search from new starts, without the first fold's rows. Gives nothing if there is no room for a larger network. */
export async function enlargedTrial(study: Study, grown: Member, work: number): Promise<Found | undefined> {
  const networks = largestNetworks(study, grown, work / SHAPES.length);
  if (weightCount(networks[0]) < LEAST_GROWTH * grown.weights.length) return undefined;
  const data = sampleOf(study.data, study.folds[0].rest, searchRows(networks[0]), study.random);
  return search(study, { data, chains: networks.map((network) => ({ network })), work, ahead: work, apart: true });
}

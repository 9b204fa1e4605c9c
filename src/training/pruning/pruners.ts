import { denseLayers, liveWeights, type Member } from '../../network/network.ts';
import { openLargePruner } from './large/pruner.ts';
import type { OpenPruner } from './pruner.ts';
import { WaldPruner } from './wald.ts';

/** The most weights whose covariance is worth inverting again and again. */
const LARGEST_WALD = 2000;

export const isLarge = (member: Member): boolean =>
  !denseLayers(member.network) || liveWeights([member]) > LARGEST_WALD || member.weights.length > 10 * LARGEST_WALD;

/** The kind of pruner that suits the unpruned network. */
export const openPruner: OpenPruner = async (setup) =>
  isLarge(setup.original) ? openLargePruner(setup) : new WaldPruner(setup);

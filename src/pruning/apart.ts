import { indices, sum } from '../core/arrays.ts';
import { denseLayers, liveWeights, type Member, outputCount } from '../network/network.ts';
import { memberOf, unitsOf } from '../network/units.ts';
import { withoutDeadUnits } from './dead-units.ts';

/** A network for each target, if the targets share no hidden unit. It undoes `sideBySide`. */
export function takenApart(member: Member): Member[] | undefined {
  const { network, weights } = member;
  const targets = outputCount(network);
  const isPlain = denseLayers(network)?.length === network.layers.length;
  if (!isPlain || targets < 2 || network.layers.length < 2 || !weights.includes(0)) return undefined;
  const layers = unitsOf(member);
  const parts = Array.from(indices(targets), (j) =>
    withoutDeadUnits(memberOf(network, layers.with(-1, [layers[layers.length - 1][j]]))),
  );
  return sum(parts.map((part) => liveWeights([part]))) <= liveWeights([member]) ? parts : undefined;
}

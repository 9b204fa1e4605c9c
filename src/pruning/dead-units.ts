import { indices } from '../core/arrays.ts';
import { evaluator, variable } from '../core/formula.ts';
import { activations } from '../network/activations.ts';
import { type DenseLayer, type Member, type Network, type PlacedLayer, placeLayers } from '../network/network.ts';

type Dense = PlacedLayer<DenseLayer>;
const isDense = (placed?: PlacedLayer): placed is Dense => placed?.layer.kind === 'dense';

/** Each dense layer that feeds another, with that other. */
export function densePairs(network: Network): [hidden: Dense, next: Dense][] {
  const acting = placeLayers(network).filter(({ layer }) => layer.kind !== 'dropout');
  return acting.flatMap((own, index): [Dense, Dense][] => {
    const next = acting[index + 1];
    return isDense(own) && isDense(next) ? [[own, next]] : [];
  });
}

/** Where the next layer's weights on one unit are. */
export const outgoing = ({ offset, units, fanIn }: Dense, unit: number): Int32Array =>
  indices(units).map((reader) => offset + reader * (fanIn + 1) + unit);

/**
 * Zeroes the weights of units that nothing reads, and moves the constant output of units that read nothing into the
 * next biases. The network's outputs stay as they are.
 */
export function clearDeadUnits({ network, weights: given }: Member): Float64Array {
  const weights = given.slice();
  const pairs = densePairs(network);
  const incoming = ({ offset, fanIn }: Dense, unit: number) =>
    weights.subarray(offset + unit * (fanIn + 1), offset + (unit + 1) * (fanIn + 1));
  for (const [hidden, next] of pairs) {
    const activate = evaluator(activations[hidden.layer.activation](variable('x')), ['x']);
    for (let unit = 0; unit < hidden.units; unit++) {
      const own = incoming(hidden, unit);
      if (own.subarray(0, hidden.fanIn).some(Boolean)) continue;
      for (const at of outgoing(next, unit)) {
        weights[at - unit + next.fanIn] += weights[at] * activate([own[hidden.fanIn]]);
        weights[at] = 0;
      }
    }
  }
  for (const [hidden, next] of pairs.reverse())
    for (let unit = 0; unit < hidden.units; unit++)
      if (outgoing(next, unit).every((at) => weights[at] === 0)) incoming(hidden, unit).fill(0);
  return weights;
}

/** The same function, from a network without its dead units. Every layer keeps at least one. */
export function withoutDeadUnits(member: Member): Member {
  const { network } = member;
  const weights = clearDeadUnits(member);
  const [keptUnits, keptInputs] = [new Map<number, Int32Array>(), new Map<number, Int32Array>()];
  for (const [hidden, next] of densePairs(network)) {
    const live = indices(hidden.units).filter((unit) => outgoing(next, unit).some((at) => weights[at] !== 0));
    keptUnits.set(hidden.offset, live.length > 0 ? live : indices(1));
    keptInputs.set(next.offset, live.length > 0 ? live : indices(1));
  }
  const kept: number[] = [];
  const layers = placeLayers(network).map(({ layer, offset, units, fanIn }) => {
    if (units === 0) return layer;
    const ownUnits = keptUnits.get(offset) ?? indices(units);
    const inputsAndBias = [...(keptInputs.get(offset) ?? indices(fanIn)), fanIn];
    for (const unit of ownUnits)
      for (const input of inputsAndBias) kept.push(weights[offset + unit * (fanIn + 1) + input]);
    return layer.kind === 'dense' ? { ...layer, units: ownUnits.length } : layer;
  });
  return { network: { ...network, layers }, weights: Float64Array.from(kept) };
}

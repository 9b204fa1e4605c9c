/** Joins networks that read the same inputs into one. */
import { sum } from '../core/arrays.ts';
import { evaluator, variable } from '../core/formula.ts';
import { type ActivationName, activations } from './activations.ts';
import { type DenseLayer, denseNetwork, type Member, sizeOf } from './network.ts';
import { hiddenActivation, memberOf, type Unit, unitsOf } from './units.ts';

/** So near 0, any activation is a straight line to ten digits. */
const FAINT = 2 ** -16;

/** A layer has one activation, so the first part that has hidden units chooses for all. */
function sharedActivation(members: readonly Member[]): ActivationName | undefined {
  const first = members.find(({ network }) => network.layers.length > 1);
  return first && hiddenActivation(first);
}

/** The same function from one layer more. Each output y passes as f(y) - f(-y), which for SiLU and ReLU is y itself. */
function deepened(layers: Unit[][], activation: ActivationName): Unit[][] {
  const f = evaluator(activations[activation](variable('x')), ['x']);
  const odd = (y: number) => f([y]) - f([-y]);
  const scale = Math.abs(odd(2) - 2 * odd(1)) < 1e-12 ? 1 : FAINT;
  const last = layers[layers.length - 1];
  const pairs = last.flatMap((unit) => [scale, -scale].map((factor) => unit.map((weight) => factor * weight)));
  const outputs = last.map((_, own) => [
    ...last.flatMap((_, j) => [1, -1].map((sign) => (j === own ? sign / odd(scale) : 0))),
    0,
  ]);
  return [...layers.slice(0, -1), pairs, outputs];
}

/** One network whose outputs are those of these in turn. */
export function sideBySide(members: readonly Member[]): Member {
  if (members.length === 1) return members[0];
  const depth = Math.max(...members.map(({ network }) => network.layers.length));
  const activation = sharedActivation(members) ?? 'linear';
  const [{ input }, last] = [members[0].network, members[0].network.layers.at(-1) as DenseLayer];
  const parts = members.map((member) => {
    let layers = unitsOf(member);
    while (layers.length < depth) layers = deepened(layers, activation);
    return layers;
  });
  const layers = parts[0].map((_, layer) =>
    parts.flatMap((own, part) => {
      if (layer === 0) return own[0];
      const unread = (others: Unit[][][]) => new Array<number>(sum(others.map((it) => it[layer - 1].length))).fill(0);
      const [before, after] = [unread(parts.slice(0, part)), unread(parts.slice(part + 1))];
      return own[layer].map((unit) => [...before, ...unit.slice(0, -1), ...after, ...unit.slice(-1)]);
    }),
  );
  return memberOf(
    denseNetwork([sizeOf(input), ...layers.map(({ length }) => length)], activation, last.activation),
    layers,
  );
}

/** Joins networks of the same inputs and activation into one, whose outputs are theirs in turn. */
import { sum } from '../core/arrays.ts';
import { evaluator, variable } from '../core/formula.ts';
import { type ActivationName, activations } from '../network/activations.ts';
import { denseNetwork, type Member, sizeOf } from '../network/network.ts';
import { hiddenActivation, memberOf, type Unit, unitsOf } from './search/units.ts';

/** So near 0, any activation is a straight line to ten digits. */
const FAINT = 2 ** -16;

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

export function sideBySide(members: readonly Member[]): Member {
  if (members.length === 1) return members[0];
  const depth = Math.max(...members.map(({ network }) => network.layers.length));
  const activation = hiddenActivation(members[0]);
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
    denseNetwork([sizeOf(members[0].network.input), ...layers.map(({ length }) => length)], activation),
    layers,
  );
}

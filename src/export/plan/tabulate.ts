/** Formulas that differ only in their constants and positions, as one formula and tables. */
import type { Formula } from '../../core/formula.ts';
import { rewrite, usesOf } from '../rewrite.ts';
import { all, one, type Part, type Place, place, spacing, type Vector } from './step.ts';

/** A formula's nodes, and a key that is the same wherever they are joined alike. */
function anatomy(root: Formula): { nodes: Formula[]; shape: string } {
  const nodes = [...usesOf(root).keys()];
  const numbers = new Map(nodes.map((node, number) => [node, number]));
  const shape = nodes.map((node) =>
    'args' in node ? `${node.op}${node.args.map((arg) => numbers.get(arg))}` : node.op,
  );
  return { nodes, shape: shape.join(' ') };
}

const placeOf = (vector: Vector, positions: readonly number[]): Place =>
  positions.length === 1 ? one(vector, positions[0]) : place(vector, ...spacing(positions, 'positions'));

/** `alike` holds the nodes of each formula, with the root first. */
function merged(alike: readonly Formula[][], from: Vector): Formula {
  const [first] = alike;
  return rewrite(first[0], (node, original) => {
    if ('args' in node) return node;
    const number = first.indexOf(original);
    const values = alike.map(({ [number]: own }) =>
      'value' in own ? own.value : 'name' in own ? Number(own.name) : 0,
    );
    if (node.op === 'variable') return placeOf(from, values);
    return values.every((value) => value === node.value) ? node : all({ name: 'constants', values });
  });
}

/** Fewer formulas than this read better one by one. */
const LEAST = 12;

/** Fewer than `least` formulas of one shape stay apart. Variables are named by the positions of `from` that they read. */
export function tabulate(formulas: readonly Formula[], from: Vector, to: Vector, least = LEAST): Part[] {
  const groups = new Map<string, { position: number; nodes: Formula[] }[]>();
  for (const [position, formula] of formulas.entries()) {
    const { nodes, shape } = anatomy(formula);
    if (!groups.has(shape)) groups.set(shape, []);
    groups.get(shape)?.push({ position, nodes });
  }
  return [...groups.values()]
    .flatMap((group) => (group.length < least ? group.map((own) => [own]) : [group]))
    .sort(([a], [b]) => a.position - b.position)
    .map((group) => {
      const positions = group.map(({ position }) => position);
      return {
        count: group.length,
        to: placeOf(to, positions),
        value: merged(
          group.map(({ nodes }) => nodes),
          from,
        ),
      };
    });
}

/** Changes to a formula that keep its shared nodes shared. */
import type { Formula, Reduction } from '../core/formula.ts';

export type Variable = Extract<Formula, { op: 'variable' }>;

/** From the leaves up. `change` gets each node once, with its arguments already changed, and as it was. */
export function rewrite(root: Formula, change: (node: Formula, original: Formula) => Formula): Formula {
  const known = new Map<Formula, Formula>();
  function visit(node: Formula): Formula {
    const changed =
      known.get(node) ?? change('args' in node ? { op: node.op, args: node.args.map(visit) } : node, node);
    known.set(node, changed);
    return changed;
  }
  return visit(root);
}

export const substitute = (root: Formula, replace: (leaf: Variable) => Formula): Formula =>
  rewrite(root, (node) => (node.op === 'variable' ? replace(node) : node));

/** Every node, with how many times it is used. */
export function usesOf(root: Formula): Map<Formula, number> {
  const uses = new Map<Formula, number>();
  function visit(node: Formula): void {
    const earlier = uses.get(node) ?? 0;
    uses.set(node, earlier + 1);
    if (earlier === 0 && 'args' in node) node.args.forEach(visit);
  }
  visit(root);
  return uses;
}

/** Hands each operation that is used twice to `keep`, inner ones first, and uses what that gives in its place. */
export function withoutRepeats(root: Formula, keep: (value: Formula) => Formula): Formula {
  const uses = usesOf(root);
  return rewrite(root, (node, original) => ('args' in node && uses.get(original) !== 1 ? keep(node) : node));
}

type Reducing = { readonly op: Reduction; readonly args: readonly Formula[] };
const isReduction = (node: Formula): node is Reducing => node.op === 'sumOver' || node.op === 'maxOver';

/** Hands each reduction to `reduce`. If its argument is also used elsewhere, that goes to `keep` first. */
export function withoutReductions(
  root: Formula,
  keep: (value: Formula) => Formula,
  reduce: (op: Reduction, value: Formula) => Formula,
): Formula {
  const uses = usesOf(root);
  const reduced = new Set([...uses.keys()].filter(isReduction).map(({ args }) => args[0]));
  return rewrite(root, (node, original) => {
    if (isReduction(node)) return reduce(node.op, node.args[0]);
    return 'args' in node && reduced.has(original) && uses.get(original) !== 1 ? keep(node) : node;
  });
}

import { add, div, type Formula, formula, greater, mul, square, sub, type Term } from './formula.ts';

/** The derivative of a formula with respect to one variable. It reuses the formula's own nodes. */
export const derivative = (node: Formula, name: string): Formula =>
  differential(node, (leaf) => (leaf.name === name ? 1 : 0));

/** How fast a formula changes, given how fast each of its variables does. */
export function differential(root: Formula, rateOf: (leaf: Extract<Formula, { op: 'variable' }>) => Term): Formula {
  const known = new Map<Formula, Formula>();
  function rate(node: Formula): Formula {
    if (node.op === 'constant') return formula(0);
    const own =
      known.get(node) ?? (node.op === 'variable' ? formula(rateOf(node)) : chained(node, node.args.map(rate)));
    known.set(node, own);
    return own;
  }
  return rate(root);
}

function chained(node: Extract<Formula, { args: unknown }>, [da, db]: readonly Formula[]): Formula {
  const [a, b] = node.args;
  switch (node.op) {
    case 'add':
      return add(da, db);
    case 'sub':
      return sub(da, db);
    case 'mul':
      return add(mul(da, b), mul(a, db));
    case 'div':
      return div(sub(da, mul(node, db)), b);
    case 'max':
      return add(db, mul(greater(a, b), sub(da, db)));
    case 'min':
      return add(db, mul(greater(b, a), sub(da, db)));
    case 'greater':
    case 'equal':
      return formula(0);
    case 'orElse':
      return da;
    case 'abs':
      return mul(da, sub(greater(a, 0), greater(0, a)));
    case 'sqrt':
      return div(da, mul(2, node));
    case 'exp':
      return mul(da, node);
    case 'log':
      return div(da, a);
    case 'tanh':
      return mul(da, sub(1, square(node)));
    case 'sumOver':
    case 'maxOver':
      throw new Error(`${node.op} has no derivative in one variable`);
  }
}

import { add, div, type Formula, formula, greater, mul, square, sub } from './formula.ts';

/** The derivative of a formula with respect to one variable. It reuses the formula's own nodes. */
export function derivative(node: Formula, name: string): Formula {
  if (node.op === 'constant') return formula(0);
  if (node.op === 'variable') return formula(node.name === name ? 1 : 0);
  const [a, b] = node.args;
  const [da, db] = node.args.map((arg) => derivative(arg, name));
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

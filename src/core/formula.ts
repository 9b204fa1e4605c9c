/**
 * A small expression language. Activations, losses, update rules and input scaling are written in it once,
 * and WASM, WGSL and exported code are emitted from it. A node that is used twice is computed once.
 */
export type Formula =
  | { readonly op: 'constant'; readonly value: number }
  | { readonly op: 'variable'; readonly name: string }
  | { readonly op: Operation | Reduction; readonly args: readonly Formula[] };

export type Term = Formula | number;

/** What each operation means. Comparisons give 1 or 0. */
const operations = {
  add: (a: number, b: number) => a + b,
  sub: (a: number, b: number) => a - b,
  mul: (a: number, b: number) => a * b,
  div: (a: number, b: number) => a / b,
  max: Math.max,
  min: Math.min,
  greater: (a: number, b: number) => Number(a > b),
  equal: (a: number, b: number) => Number(a === b),
  /** The first operand or, where it is NaN, the second. */
  orElse: (a: number, b: number) => (Number.isNaN(a) ? b : a),
  abs: Math.abs,
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: Math.log,
  tanh: Math.tanh,
};
export type Operation = keyof typeof operations;
/** These run over the outputs of one row, and appear only in losses. */
export type Reduction = 'sumOver' | 'maxOver';

export const variable = (name: string): Formula => ({ op: 'variable', name });
export const formula = (term: Term): Formula => (typeof term === 'number' ? { op: 'constant', value: term } : term);
export const isConstant = (term: Term, value: number): boolean => {
  const node = formula(term);
  return node.op === 'constant' && node.value === value;
};

const unary =
  (op: Operation | Reduction) =>
  (a: Term): Formula => ({ op, args: [formula(a)] });
const binary =
  (op: Operation) =>
  (a: Term, b: Term): Formula => ({ op, args: [formula(a), formula(b)] });

export function add(a: Term, b: Term): Formula {
  if (isConstant(a, 0)) return formula(b);
  return isConstant(b, 0) ? formula(a) : binary('add')(a, b);
}
export function mul(a: Term, b: Term): Formula {
  if (isConstant(a, 0) || isConstant(b, 1)) return formula(a);
  return isConstant(b, 0) || isConstant(a, 1) ? formula(b) : binary('mul')(a, b);
}
export const sub = (a: Term, b: Term): Formula => (isConstant(b, 0) ? formula(a) : binary('sub')(a, b));
export const div = (a: Term, b: Term): Formula => (isConstant(b, 1) ? formula(a) : binary('div')(a, b));
export const square = (a: Term): Formula => mul(a, a);
export const max = binary('max');
export const min = binary('min');
export const greater = binary('greater');
export const equal = binary('equal');
export const orElse = binary('orElse');
export const abs = unary('abs');
export const sqrt = unary('sqrt');
export const exp = unary('exp');
export const log = unary('log');
export const tanh = unary('tanh');
export const sumOver = unary('sumOver');
export const maxOver = unary('maxOver');

/** A formula as a plain function of its variables, given in the order of `names`. */
export function evaluator(node: Formula, names: readonly string[]): (values: ArrayLike<number>) => number {
  if (node.op === 'constant') return () => node.value;
  if (node.op === 'variable') {
    const position = names.indexOf(node.name);
    return (values) => values[position];
  }
  if (node.op === 'sumOver' || node.op === 'maxOver') throw new Error(`${node.op} needs a row of outputs`);
  const apply: (a: number, b: number) => number = operations[node.op];
  const [first, second] = node.args.map((arg) => evaluator(arg, names));
  return second ? (values) => apply(first(values), second(values)) : (values) => apply(first(values), 0);
}

/** The same for a formula of one variable. */
export function functionOf(node: Formula, name: string): (value: number) => number {
  const [compute, cell] = [evaluator(node, [name]), new Float64Array(1)];
  return (value) => {
    cell[0] = value;
    return compute(cell);
  };
}

/** Prints a formula in a language's syntax. */
import { type Formula, formula, type Operation } from '../core/formula.ts';
import type { Variable } from './rewrite.ts';

type Arithmetic = 'add' | 'sub' | 'mul' | 'div';

export interface Syntax {
  number(value: number): string;
  variable(node: Variable): string;
  /** Where they differ from + - * /. */
  readonly signs?: Partial<Record<Arithmetic, string>>;
  /** Whether every operation inside another of a lower rank or a comparison gets parentheses, as MISRA asks. */
  readonly explicit?: boolean;
  /** Each must give text that needs no parentheses. */
  readonly calls: Record<Exclude<Operation, Arithmetic>, (a: string, b: string) => string>;
}

const SIGNS = { add: '+', sub: '-', mul: '*', div: '/' };
const rankOf = ({ op }: Formula) => (op === 'add' || op === 'sub' ? 0 : op === 'mul' || op === 'div' ? 1 : 2);

export const call =
  (name: string) =>
  (...args: string[]): string =>
    `${name}(${args.join(', ')})`;

/** The functions of one argument that most languages name alike. */
export const mathCalls = (named: (name: string) => string = (name) => name) => ({
  abs: call(named('abs')),
  sqrt: call(named('sqrt')),
  exp: call(named('exp')),
  log: call(named('log')),
  tanh: call(named('tanh')),
});

/** The opposite of a term that would print with a leading minus. */
function negated(node: Formula): Formula | undefined {
  if (node.op === 'constant') return node.value < 0 ? formula(-node.value) : undefined;
  const factor = node.op === 'mul' && negated(node.args[0]);
  return factor ? { op: 'mul', args: [factor, node.args[1]] } : undefined;
}

/** Parentheses keep the formula's order of operations, on which the last digits depend. */
export function expression(node: Formula, syntax: Syntax): string {
  if (node.op === 'constant') return syntax.number(node.value);
  if (node.op === 'variable') return syntax.variable(node);
  const { op, args } = node;
  if (op === 'sumOver' || op === 'maxOver')
    throw new Error(`${op} must be taken out of a formula before it is printed`);
  const operand = (arg: Formula, grouped: boolean) =>
    grouped ? `(${expression(arg, syntax)})` : expression(arg, syntax);
  const explicit = (arg: Formula) => Boolean(syntax.explicit) && rankOf(arg) < 2 && rankOf(arg) !== rankOf(node);
  if (op !== 'add' && op !== 'sub' && op !== 'mul' && op !== 'div') {
    const compares = op === 'greater' || op === 'equal';
    return syntax.calls[op](...(args.map((arg) => operand(arg, compares && explicit(arg))) as [string, string]));
  }
  const opposite = rankOf(node) === 0 && negated(args[1]);
  if (opposite) return expression({ op: op === 'add' ? 'sub' : 'add', args: [args[0], opposite] }, syntax);
  const [left, right] = args.map((arg, side) => operand(arg, rankOf(arg) < rankOf(node) + side || explicit(arg)));
  return `${left} ${syntax.signs?.[op] ?? SIGNS[op]} ${right}`;
}

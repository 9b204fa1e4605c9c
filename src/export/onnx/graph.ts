import type { Formula, Operation } from '../../core/formula.ts';
import type { Precision } from '../language.ts';
import { type Attributes, type Message, node, TYPES, tensor } from './messages.ts';

const OPERATORS: Record<Exclude<Operation, 'orElse'>, string> = {
  add: 'Add',
  sub: 'Sub',
  mul: 'Mul',
  div: 'Div',
  max: 'Max',
  min: 'Min',
  greater: 'Greater',
  equal: 'Equal',
  abs: 'Abs',
  sqrt: 'Sqrt',
  exp: 'Exp',
  log: 'Log',
  tanh: 'Tanh',
};

/** Collects nodes and constants. Each method returns the name of the tensor that it makes. */
export class Graph {
  readonly nodes: Message[] = [];
  readonly constants: Message[] = [];

  constructor(readonly precision: Precision) {}

  apply(
    operator: string,
    inputs: readonly string[],
    attributes: Attributes = {},
    name = `t${this.nodes.length}`,
  ): string {
    this.nodes.push(node(operator, inputs, name, attributes));
    return name;
  }

  reals(values: readonly number[], shape = [values.length]): string {
    return this.constant(this.precision, shape, values);
  }

  wholes(values: readonly number[], shape = [values.length]): string {
    return this.constant('int64', shape, values);
  }

  /** Keeps the first axis, which runs over the rows. */
  reshape(input: string, ...shape: number[]): string {
    return this.apply('Reshape', [input, this.wholes([0, ...shape])]);
  }

  /** Element by element. A variable's name is a tensor's. */
  compute(formula: Formula, known = new Map<Formula, string>()): string {
    const name = known.get(formula) ?? this.computeAnew(formula, known);
    known.set(formula, name);
    return name;
  }

  private computeAnew(formula: Formula, known: Map<Formula, string>): string {
    if (formula.op === 'variable') return formula.name;
    if (formula.op === 'constant') return this.reals([formula.value], []);
    const { op } = formula;
    if (op === 'sumOver' || op === 'maxOver') throw new Error(`${op} belongs in a loss`);
    const args = formula.args.map((arg) => this.compute(arg, known));
    if (op === 'orElse') return this.apply('Where', [this.apply('IsNaN', [args[0]]), args[1], args[0]]);
    const result = this.apply(OPERATORS[op], args);
    return op === 'greater' || op === 'equal'
      ? this.apply('Cast', [result], { to: TYPES[this.precision].code })
      : result;
  }

  private constant(type: keyof typeof TYPES, shape: readonly number[], values: readonly number[]): string {
    const name = `c${this.constants.length}`;
    this.constants.push(tensor(name, type, shape, values));
    return name;
  }
}

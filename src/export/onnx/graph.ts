import { type Formula, type Operation, variable } from '../../core/formula.ts';
import type { Precision } from '../language.ts';
import { rewrite, type Variable } from '../rewrite.ts';
import { type Attributes, graphMessage, type Message, node, port, TYPES, type Type, tensor } from './messages.ts';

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

/** A matrix that a loop's body changes. */
export interface Carried {
  readonly tensor: string;
  readonly columns: number;
}

/** Collects nodes and constants. Each method returns the name of the tensor that it makes. */
export class Graph {
  nodes: Message[] = [];
  readonly constants: Message[] = [];
  #tensors = 0;

  constructor(readonly precision: Precision) {}

  apply(operator: string, inputs: readonly string[], attributes: Attributes = {}, name = this.#name()): string {
    this.nodes.push(node(operator, inputs, [name], attributes));
    return name;
  }

  constant(type: Type, values: ArrayLike<number>, shape = [values.length]): string {
    const name = `c${this.constants.length}`;
    this.constants.push(tensor(name, type, shape, values));
    return name;
  }

  /** Keeps the first axis, which runs over the rows. */
  reshape(input: string, ...shape: number[]): string {
    return this.apply('Reshape', [input, this.constant('int64', [0, ...shape])]);
  }

  /** Element by element. `read` gives a variable's tensor. */
  compute(formula: Formula, type: Type, read: (leaf: Variable) => string): string {
    const tensorOf = (own: Formula): string => {
      if (own.op === 'variable') return read(own);
      if (own.op === 'constant') return this.constant(type, [own.value], []);
      const [{ op }, args] = [own, own.args.map((arg) => (arg as Variable).name)];
      if (op === 'orElse') return this.apply('Where', [this.apply('IsNaN', [args[0]]), args[1], args[0]]);
      const result = this.apply(OPERATORS[op as keyof typeof OPERATORS], args);
      return op === 'greater' || op === 'equal' ? this.apply('Cast', [result], { to: TYPES[type].code }) : result;
    };
    return (rewrite(formula, (own) => variable(tensorOf(own))) as Variable).name;
  }

  /** `body` gets the turn's number and the carried matrices, and gives their next values. */
  loop(count: number, carried: readonly Carried[], body: (turn: string, tensors: string[]) => string[]): string[] {
    const [outer, turn, going] = [this.nodes, this.#name(), this.#name()];
    const [before, after] = [carried.map(() => this.#name()), carried.map(() => this.#name())];
    const ports = (names: readonly string[]) => names.map((name, i) => port(name, this.precision, carried[i].columns));
    this.nodes = [];
    const outputs = [port(this.apply('Identity', [going]), 'bool'), ...ports(body(turn, before))];
    const inputs = [port(turn, 'int64'), port(going, 'bool'), ...ports(before)];
    const graph = graphMessage(`${turn}_body`, { nodes: this.nodes, inputs, outputs });
    const start = [this.constant('int64', [count], []), this.constant('bool', [1], [])];
    this.nodes = [...outer, node('Loop', [...start, ...carried.map(({ tensor }) => tensor)], after, { body: graph })];
    return after;
  }

  #name(): string {
    return `t${this.#tensors++}`;
  }
}

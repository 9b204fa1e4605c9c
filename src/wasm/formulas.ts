/** Emits formulas as vector code. */
import type { Formula, Operation } from '../core/formula.ts';
import { hold, type Int, loop, type Value } from './code.ts';
import { exp, log, tanh } from './elementary.ts';
import type { Lanes } from './lanes.ts';

const operations: Record<Operation, (v: Lanes, a: Value, b: Value) => Value> = {
  add: (v, a, b) => v.add(a, b),
  sub: (v, a, b) => v.sub(a, b),
  mul: (v, a, b) => v.mul(a, b),
  div: (v, a, b) => v.div(a, b),
  max: (v, a, b) => v.max(a, b),
  min: (v, a, b) => v.min(a, b),
  greater: (v, a, b) => v.and(v.greater(a, b), v.constant(1)),
  equal: (v, a, b) => v.and(v.equal(a, b), v.constant(1)),
  orElse: (v, a, b) => v.select(v.equal(a, a), a, b),
  abs: (v, a) => v.abs(a),
  sqrt: (v, a) => v.sqrt(a),
  exp,
  log,
  tanh,
};

export type Bindings = Readonly<Record<string, Value>>;
export type Emitter = (formula: Formula) => Value;

/** Emits formulas at the current place in a kernel. A node that they share is computed once. */
export function emitter(v: Lanes, variables: Bindings, known: ReadonlyMap<Formula, Value> = new Map()): Emitter {
  const done = new Map(known);
  function compute(node: Exclude<Formula, { op: 'constant' }>): Value {
    if (node.op === 'variable') return variables[node.name];
    if (node.op === 'sumOver' || node.op === 'maxOver') throw new Error(`${node.op} needs reduceOutputs first`);
    const [a, b] = node.args.map(emit);
    return operations[node.op](v, a, b);
  }
  function emit(node: Formula): Value {
    if (node.op === 'constant') return v.constant(node.value);
    const value = done.get(node) ?? hold(compute(node));
    done.set(node, value);
    return value;
  }
  return emit;
}

/**
 * Emits one loop over the outputs for each reduction in the formulas, innermost first, with a row in each lane.
 * The result is `known` for `emitter`.
 */
export function reduceOutputs(
  v: Lanes,
  formulas: readonly Formula[],
  outputs: Int,
  variablesAt: (output: Value) => Bindings,
): Map<Formula, Value> {
  const reduced = new Map<Formula, Value>();
  function visit(node: Formula): void {
    if (!('args' in node) || reduced.has(node)) return;
    node.args.forEach(visit);
    if (node.op !== 'sumOver' && node.op !== 'maxOver') return;
    const [combine, start] = node.op === 'sumOver' ? [v.add, 0] : [v.max, -Infinity];
    const total = hold(v.constant(start));
    loop(0, outputs, 1, (output) => total.set(combine(total, emitter(v, variablesAt(output), reduced)(node.args[0]))));
    reduced.set(node, total);
  }
  formulas.forEach(visit);
  return reduced;
}

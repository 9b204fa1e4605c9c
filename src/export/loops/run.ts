import { evaluator, type Formula, variable } from '../../core/formula.ts';
import type { Precision } from '../language.ts';
import { INPUT, isPlace, isTable, OUTPUT, type Table } from '../plan/step.ts';
import type { Variable } from '../rewrite.ts';
import type { Program, Statement } from './program.ts';

type Numbers = Float32Array | Float64Array;

/** Runs a program as C does. In float, every constant and every operation's result is rounded. */
export function runnable(program: Program, precision: Precision, input: Numbers, output: Numbers): () => void {
  const [Numbers, round] = precision === 'float' ? [Float32Array, Math.fround] : [Float64Array, (x: number) => x];
  const arrays = new Map<string | Table, Numbers>([
    [INPUT, input],
    [OUTPUT, output],
  ]);
  for (const [name, length] of program.buffers) arrays.set(name, new Numbers(length));
  /** Scalars and counters are arrays of one. A float holds whole numbers up to 16 million exactly. */
  function locate(node: Variable): [Numbers, (() => number)?] {
    const key = isPlace(node) && isTable(node.array) ? node.array : node.name;
    const array = arrays.get(key) ?? new Numbers(typeof key === 'string' ? [0] : key.values);
    arrays.set(key, array);
    return isPlace(node) ? [array, compute(node.start)] : [array];
  }

  function compute(node: Formula): () => number {
    if (node.op === 'constant') {
      const value = round(node.value);
      return () => value;
    }
    if (node.op === 'variable') {
      const [array, at] = locate(node);
      return at ? () => array[at()] : () => array[0];
    }
    const [a, b = () => 0] = node.args.map(compute);
    // Nearly all the work is in these three.
    if (node.op === 'add') return () => round(a() + b());
    if (node.op === 'sub') return () => round(a() - b());
    if (node.op === 'mul') return () => round(a() * b());
    const apply = evaluator({ op: node.op, args: [variable('a'), variable('b')] }, ['a', 'b']);
    return () => round(apply([a(), b()]));
  }

  function step(statement: Statement): (() => void)[] {
    if (statement.kind === 'comment') return [];
    if (statement.kind === 'set') {
      const [[array, at], value] = [locate(statement.to), compute(statement.value)];
      return [
        () => {
          array[at ? at() : 0] = value();
        },
      ];
    }
    const [counter] = locate({ op: 'variable', name: statement.counter });
    const [from, to, body] = [compute(statement.from), compute(statement.to), block(statement.body)];
    return [
      () => {
        for (let at = from(), end = to(); at < end; at++) {
          counter[0] = at;
          body();
        }
      },
    ];
  }

  function block(statements: readonly Statement[]): () => void {
    const steps = statements.flatMap(step);
    return steps.length === 1
      ? steps[0]
      : () => {
          for (const run of steps) run();
        };
  }
  return block(program.body);
}

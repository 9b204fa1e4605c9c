/** A Python module that imports only `math`. */
import { call, mathCalls } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { type Dialect, printLoops } from '../loops/print.ts';
import { programOf } from '../loops/program.ts';
import { type Routine, routinesOf } from '../plan/routines.ts';
import { INPUT, JACOBIAN, OUTPUT } from '../plan/step.ts';
import { Tables } from '../plan/tables.ts';
import { moduleOf, PYTHON, tableName } from '../python.ts';
import { decimal, indent, list } from '../text.ts';

const dialect: Dialect = {
  ...PYTHON,
  calls: {
    ...mathCalls((name) => (name === 'abs' ? name : `math.${name}`)),
    max: call('max'),
    min: call('min'),
    greater: (a, b) => `float(${a} > ${b})`,
    equal: (a, b) => (a === b ? `float(not math.isnan(${a}))` : `float(${a} == ${b})`),
    orElse: (a, b) => `(${b} if math.isnan(${a}) else ${a})`,
  },
  element: (name, index, shared) => `${shared ? tableName(name) : name}[${index}]`,
  assign: (target, value) => `${target} = ${value}`,
  loop: (counter, from, to) => `for ${counter} in range(${from === '0' ? '' : `${from}, `}${to}):`,
};

const ABOUT = {
  predict: 'One number for each of INPUT_NAMES in, one for each of OUTPUT_NAMES out.',
  jacobian: 'Item [j][i] of the result is the derivative of output j with respect to input i.',
};

export function write(job: Job): Written {
  const [{ inputs }, tables] = [job.operations, new Tables()];
  function define({ name, steps, results }: Routine): string[] {
    const { body, buffers } = programOf(steps);
    const lists = [...buffers, ...results.map((own) => [own.name, own.size])];
    const rows = `[${JACOBIAN}[first:first + ${inputs}] for first in range(0, len(${JACOBIAN}), ${inputs})]`;
    const statements = [
      `"""${ABOUT[name]}"""`,
      `${INPUT} = [float(value) for value in inputs]`,
      `if len(${INPUT}) != ${inputs}:`,
      `    raise ValueError("${name} takes one number for each of INPUT_NAMES")`,
      ...lists.map(([own, length]) => `${own} = [0.0] * ${length}`),
      ...printLoops(body, dialect, tables),
      `return ${name === 'predict' ? OUTPUT : rows}`,
    ];
    return [`def ${name}(inputs):`, ...indent(statements, PYTHON.indent)];
  }
  const functions = routinesOf(job).map(define);
  const constants = tables.all.flatMap(({ name, values, whole }) =>
    list(`${tableName(name)} = [`, Array.from(values, whole ? String : decimal), ']'),
  );
  return moduleOf(job, 'import math', constants, functions);
}

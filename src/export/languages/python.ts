/** A Python module that imports only `math`. */
import { namesOf } from '../columns.ts';
import { call, mathCalls } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { type Dialect, printLoops } from '../loops/print.ts';
import { programOf } from '../loops/program.ts';
import { planOf } from '../plan/plan.ts';
import { INPUT, OUTPUT } from '../plan/step.ts';
import { Tables } from '../plan/tables.ts';
import { commented, decimal, fileOf, list, literal } from '../text.ts';

const tableName = (name: string) => `_${name.toUpperCase()}`;

const dialect: Dialect = {
  number: decimal,
  element: (name, index, shared) => `${shared ? tableName(name) : name === INPUT ? 'raw' : name}[${index}]`,
  assign: (target, value) => `${target} = ${value}`,
  calls: {
    ...mathCalls((name) => (name === 'abs' ? name : `math.${name}`)),
    max: call('max'),
    min: call('min'),
    greater: (a, b) => `float(${a} > ${b})`,
    equal: (a, b) => (a === b ? `float(not math.isnan(${a}))` : `float(${a} == ${b})`),
    orElse: (a, b) => `(${b} if math.isnan(${a}) else ${a})`,
  },
  loop: (counter, from, to) => `for ${counter} in range(${from === '0' ? '' : `${from}, `}${to}):`,
  loopEnd: [],
  comment: '#',
  indent: '    ',
};

export function write({ encoding, operations, header }: Job): Written {
  const [program, tables] = [programOf(planOf(operations)), new Tables()];
  const { inputs, outputs, categories } = namesOf(encoding);
  const body = printLoops(program.body, dialect, tables);
  const content = fileOf([
    ...commented('#', header),
    '',
    'import math',
    '',
    ...list('INPUT_NAMES = [', inputs.map(literal), ']'),
    ...list('OUTPUT_NAMES = [', outputs.map(literal), ']'),
    ...list(
      'CATEGORIES = [',
      categories.map((own) => `[${own.map(literal).join(', ')}]`),
      ']',
    ),
    '',
    ...tables.all.flatMap(({ name, values, whole }) =>
      list(`${tableName(name)} = [`, Array.from(values, whole ? String : decimal), ']'),
    ),
    '',
    '',
    'def predict(inputs):',
    '    """One number for each of INPUT_NAMES in, one for each of OUTPUT_NAMES out."""',
    '    raw = [float(value) for value in inputs]',
    `    if len(raw) != ${inputs.length}:`,
    '        raise ValueError("predict takes one number for each of INPUT_NAMES")',
    ...[...program.buffers, [OUTPUT, outputs.length]].map(([name, length]) => `    ${name} = [0.0] * ${length}`),
    ...body,
    `    return ${OUTPUT}`,
  ]);
  return { content };
}

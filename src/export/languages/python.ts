/** A Python module that imports only `math`. */
import { namesOf } from '../columns.ts';
import { call, mathCalls } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { programOf } from '../program/model.ts';
import { type Dialect, printBody } from '../program/print.ts';
import { INPUT, OUTPUT } from '../program/program.ts';
import { commented, decimal, fileOf, list, literal } from '../text.ts';

export function write({ model, header }: Job): Written {
  const [program, { inputs, outputs, categories }] = [programOf(model), namesOf(model.encoding)];
  const array = (name: string) =>
    name === INPUT ? 'raw' : name === OUTPUT || program.buffers.has(name) ? name : `_${name.toUpperCase()}`;
  const dialect: Dialect = {
    number: decimal,
    array,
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
    statementEnd: '',
    comment: '#',
    indent: '    ',
  };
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
    ...program.tables.flatMap(({ name, values, whole }) =>
      list(`${array(name)} = [`, values.map(whole ? String : decimal), ']'),
    ),
    '',
    '',
    'def predict(inputs):',
    '    """One number for each of INPUT_NAMES in, one for each of OUTPUT_NAMES out."""',
    '    raw = [float(value) for value in inputs]',
    `    if len(raw) != ${inputs.length}:`,
    '        raise ValueError("predict takes one number for each of INPUT_NAMES")',
    ...[...program.buffers, [OUTPUT, outputs.length]].map(([name, length]) => `    ${name} = [0.0] * ${length}`),
    ...printBody(program, dialect).lines,
    `    return ${OUTPUT}`,
  ]);
  return { content };
}

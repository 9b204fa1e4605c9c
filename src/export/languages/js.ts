/** An ES module with no imports, and its type declarations. */
import { namesOf } from '../columns.ts';
import { call, mathCalls } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { type Dialect, printLoops } from '../loops/print.ts';
import { programOf } from '../loops/program.ts';
import { planOf } from '../plan/plan.ts';
import { INPUT, OUTPUT } from '../plan/step.ts';
import { Tables } from '../plan/tables.ts';
import { commented, fileOf, list, literal } from '../text.ts';

const dialect: Dialect = {
  number: String,
  element: (name, index) => `${name}[${index}]`,
  assign: (target, value) => `${target} = ${value};`,
  calls: {
    ...mathCalls((name) => `Math.${name}`),
    max: call('Math.max'),
    min: call('Math.min'),
    greater: (a, b) => `Number(${a} > ${b})`,
    equal: (a, b) => (a === b ? `Number(!Number.isNaN(${a}))` : `Number(${a} === ${b})`),
    orElse: (a, b) => `(Number.isNaN(${a}) ? ${b} : ${a})`,
  },
  loop: (counter, from, to) => `for (let ${counter} = ${from}; ${counter} < ${to}; ${counter}++) {`,
  loopEnd: ['}'],
  comment: '//',
  indent: '  ',
};

const declarations = fileOf([
  '// Exported by tightfit.',
  'export declare const inputNames: readonly string[];',
  '/** The targets, or the classes whose probabilities come out. */',
  'export declare const outputNames: readonly string[];',
  '/** The categories of each input. A number has none. */',
  'export declare const categories: readonly (readonly string[])[];',
  '/** One number for each input, in raw units. A category is its index. NaN is a missing value. */',
  'export declare function predict(inputs: ArrayLike<number>): number[];',
]);

export function write({ encoding, operations, header }: Job): Written {
  const [program, tables] = [programOf(planOf(operations)), new Tables()];
  const { inputs, outputs, categories } = namesOf(encoding);
  const body = printLoops(program.body, dialect, tables);
  const content = fileOf([
    ...commented('//', header),
    '',
    ...list('export const inputNames = [', inputs.map(literal), '];'),
    ...list('export const outputNames = [', outputs.map(literal), '];'),
    ...list(
      'export const categories = [',
      categories.map((own) => `[${own.map(literal).join(', ')}]`),
      '];',
    ),
    '',
    ...tables.all.flatMap(({ name, values, whole }) =>
      list(`const ${name} = new ${whole ? 'Int32' : 'Float64'}Array([`, Array.from(values, String), ']);'),
    ),
    ...[[INPUT, inputs.length], ...program.buffers].map(
      ([name, length]) => `const ${name} = new Float64Array(${length});`,
    ),
    '',
    '/**',
    ' * @param {ArrayLike<number>} inputs',
    ' * @returns {number[]}',
    ' */',
    'export function predict(inputs) {',
    `  if (inputs.length !== ${inputs.length}) throw new RangeError('predict takes one number for each of inputNames');`,
    `  for (let i = 0; i < ${inputs.length}; i++) {`,
    "    if (typeof inputs[i] !== 'number') throw new TypeError(inputNames[i] + ' must be a number, an index or NaN');",
    `    ${INPUT}[i] = inputs[i];`,
    '  }',
    `  const ${OUTPUT} = new Array(${outputs.length});`,
    ...Array.from(program.scalars, (name) => `  let ${name} = 0;`),
    ...body,
    `  return ${OUTPUT};`,
    '}',
  ]);
  return { content, declarations };
}

/** An ES module with no imports, and its type declarations. */
import { namesOf } from '../columns.ts';
import { call, mathCalls } from '../expression.ts';
import { type Job, SIGNATURE, type Written } from '../language.ts';
import { type Dialect, printLoops } from '../loops/print.ts';
import { programOf } from '../loops/program.ts';
import { type Routine, routinesOf } from '../plan/routines.ts';
import { INPUT, JACOBIAN, OUTPUT } from '../plan/step.ts';
import { Tables } from '../plan/tables.ts';
import { commented, fileOf, indent, list, literal, nested } from '../text.ts';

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

const FUNCTIONS = {
  predict: {
    about: 'One number for each input, in raw units. A category is its index. NaN is a missing value.',
    returns: 'number[]',
  },
  jacobian: {
    about: 'Item [j][i] of the result is the derivative of output j with respect to input i.',
    returns: 'number[][]',
  },
};

const declarationsOf = (routines: readonly Routine[]) =>
  fileOf([
    `// ${SIGNATURE}`,
    'export declare const inputNames: readonly string[];',
    '/** The targets, or the classes whose probabilities come out. */',
    'export declare const outputNames: readonly string[];',
    '/** The categories of each input. A number has none. */',
    'export declare const categories: readonly (readonly string[])[];',
    ...routines.flatMap(({ name }) => [
      `/** ${FUNCTIONS[name].about} */`,
      `export declare function ${name}(inputs: ArrayLike<number>): ${FUNCTIONS[name].returns};`,
    ]),
  ]);

export function write(job: Job): Written {
  const [routines, tables, { inputs, outputs, categories }] = [routinesOf(job), new Tables(), namesOf(job.encoding)];
  const width = inputs.length;
  /** The functions share their working arrays. */
  const lengths = new Map([[INPUT, width]]);
  function define({ name, steps, results }: Routine): string[] {
    const { body, buffers, scalars } = programOf(steps);
    for (const [own, length] of buffers) lengths.set(own, Math.max(length, lengths.get(own) ?? 0));
    const rows = `${OUTPUT}.map((_, j) => ${JACOBIAN}.slice(j * ${width}, (j + 1) * ${width}))`;
    const statements = [
      `if (inputs.length !== ${width}) throw new RangeError('${name} takes one number for each of inputNames');`,
      `for (let i = 0; i < ${width}; i++) {`,
      "  if (typeof inputs[i] !== 'number') throw new TypeError(inputNames[i] + ' must be a number, an index or NaN');",
      `  ${INPUT}[i] = inputs[i];`,
      '}',
      ...results.map((own) => `const ${own.name} = new Array(${own.size});`),
      ...Array.from(scalars, (own) => `let ${own} = 0;`),
      ...printLoops(body, dialect, tables),
      `return ${name === 'predict' ? OUTPUT : rows};`,
    ];
    const { about, returns } = FUNCTIONS[name];
    const comment = ['/**', ` * ${about}`, ' * @param {ArrayLike<number>} inputs', ` * @returns {${returns}}`, ' */'];
    return ['', ...comment, `export function ${name}(inputs) {`, ...indent(statements), '}'];
  }
  const functions = routines.flatMap(define);
  const content = fileOf([
    ...commented('//', job.header),
    '',
    ...list('export const inputNames = [', inputs.map(literal), '];'),
    ...list('export const outputNames = [', outputs.map(literal), '];'),
    ...list('export const categories = [', categories.map(nested), '];'),
    '',
    ...tables.all.flatMap(({ name, values, whole }) =>
      list(`const ${name} = new ${whole ? 'Int32' : 'Float64'}Array([`, Array.from(values, String), ']);'),
    ),
    ...Array.from(lengths, ([name, length]) => `const ${name} = new Float64Array(${length});`),
    ...functions,
  ]);
  return { content, declarations: declarationsOf(routines) };
}

/** All of a C export but its arithmetic: the header file, the names and ranges, and the functions' outlines. */
import type { Range } from '../../data/transform.ts';
import type { Written } from '../language.ts';
import { commented, fileOf, indent, list } from '../text.ts';
import { INDENT, type NumberType, numberOf, string } from './syntax.ts';

/** What a caller of the code sees. Ranges are in the units of `type`. */
export interface Frame {
  readonly name: string;
  readonly type: NumberType;
  /** Lines about the model, each safe inside a line comment. */
  readonly header: readonly string[];
  readonly names: { inputs: readonly string[]; outputs: readonly string[]; categories: readonly (readonly string[])[] };
  readonly ranges: { inputs: readonly Range[]; outputs: readonly Range[] };
  /** For integers: what each column's value is multiplied by. */
  readonly scales?: { inputs: readonly number[]; outputs: readonly number[] };
  /** Whether the body is compiled code, which calls no library. */
  readonly isCompiled?: boolean;
}

/** The functions that an export may have, each with what its declaration says. */
const FUNCTIONS = {
  predict: { about: 'Returns a status.', parameters: ['in', 'out'] },
  jacobian: {
    about: 'Also sets jacobian[j * INPUTS + i] to the derivative of out[j] with respect to in[i].',
    parameters: ['in', 'out', 'jacobian'],
  },
  self_test: {
    about: 'Returns how many checks against reference values this build fails. 0 is a pass.',
    parameters: [],
  },
};
type FunctionName = keyof typeof FUNCTIONS;

export interface Body {
  /** Tables and static functions. */
  readonly definitions: readonly string[];
  /** The statements of each function, not yet indented. */
  readonly functions: Readonly<Partial<Record<FunctionName, readonly string[]>>>;
}

const STATUSES = {
  OK: 'Every input was within its trained range.',
  OUT_OF_RANGE: 'An input was outside its trained range, or was no known category.',
  INVALID: 'An input of a column that had no gaps was NaN or infinite. Every output is NaN.',
};

/** CI checks that cppcheck finds no others. */
const DEVIATIONS = [
  'Directive 4.6 (advisory): the interface uses the basic types int, float and double.',
  'Rule 2.5 (advisory): the macros are for callers, so some are not used here.',
  'Rule 8.5 (required): the .c file repeats the declarations of its header, so that it compiles alone.',
  'Rule 8.7 (advisory): the functions and names are external, for callers in other files.',
  'Rule 8.9 (advisory): the tables of weights stand outside the functions that read them.',
];

const INTEGER_DEVIATIONS = [
  'Rule 10.1 (required): signed integers are shifted right, which must round down, as it does in GCC, Clang and IAR.',
];

export const macro = ({ name }: Frame, own: string): string => `${name.toUpperCase()}_${own}`;
export const status = (frame: Frame, own: keyof typeof STATUSES): string => macro(frame, own);

function signature({ name, type }: Frame, own: FunctionName): string {
  const parameters = FUNCTIONS[own].parameters.map((array, i) => `${i === 0 ? 'const ' : ''}${type} *${array}`);
  return `int ${name}_${own}(${parameters.join(', ') || 'void'})`;
}

const nameLists = ({ name, names: { inputs, outputs, categories } }: Frame) =>
  Object.entries({ input_names: inputs, output_names: outputs })
    .concat(categories.map((own, input) => [`categories_${input}`, own]))
    .filter(([, texts]) => texts.length > 0)
    .map(([label, texts]) => ({ declared: `const char *const ${name}_${label}[${texts.length}]`, texts }));

function declarationsOf(frame: Frame, functions: readonly FunctionName[]): string[] {
  const { names, ranges, type, scales } = frame;
  const define = (own: string, value: string | number) => `#define ${macro(frame, own)} ${value}`;
  const limits = (side: string, own: readonly Range[]) =>
    own.flatMap(({ min, max }, i) => [
      define(`${side}_${i}_MIN`, `(${numberOf(type)(min)})`),
      define(`${side}_${i}_MAX`, `(${numberOf(type)(max)})`),
    ]);
  const factors = (side: string, own: readonly number[]) => own.map((scale, i) => define(`${side}_${i}_SCALE`, scale));
  const guard = `TIGHTFIT_${macro(frame, 'H')}`;
  const inCpp = (line: string) => ['#ifdef __cplusplus', line, '#endif'];
  return [
    `#ifndef ${guard}`,
    `#define ${guard}`,
    '',
    '#include <stdint.h>',
    '',
    define('INPUTS', names.inputs.length),
    define('OUTPUTS', names.outputs.length),
    '',
    '// The trained range of each in[i] and out[j].',
    ...limits('IN', ranges.inputs),
    ...limits('OUT', ranges.outputs),
    '',
    ...(scales
      ? [
          '// Each integer is its value times this.',
          ...factors('IN', scales.inputs),
          ...factors('OUT', scales.outputs),
          '',
        ]
      : []),
    ...Object.entries(STATUSES)
      .filter(([own]) => !scales || own !== 'INVALID')
      .map(([own, meaning], value) => `${define(own, value)} // ${meaning}`),
    '',
    ...inCpp('extern "C" {'),
    ...functions.flatMap((own) => ['', `// ${FUNCTIONS[own].about}`, `${signature(frame, own)};`]),
    '',
    ...nameLists(frame).map(({ declared }) => `extern ${declared};`),
    '',
    ...inCpp('}'),
    '',
    '#endif',
  ];
}

/** The .c file, which compiles alone, and its header. */
export function framed(frame: Frame, { definitions, functions }: Body): Written {
  const own = Object.keys(functions) as FunctionName[];
  const comment = [
    ...commented('//', [
      ...frame.header,
      '',
      'Deviations from MISRA C:2012:',
      ...indent([...DEVIATIONS, ...(frame.scales ? INTEGER_DEVIATIONS : [])]),
    ]),
    '',
  ];
  const declarations = declarationsOf(frame, own);
  const content = fileOf([
    ...comment,
    ...(frame.scales || (frame.isCompiled && !functions.self_test) ? [] : ['#include <math.h>', '']),
    ...declarations,
    '',
    ...nameLists(frame).flatMap(({ declared, texts }) => list(`${declared} = {`, texts.map(string), '};')),
    '',
    ...definitions,
    ...own.flatMap((name) => ['', signature(frame, name), '{', ...indent(functions[name] ?? [], INDENT), '}']),
  ]);
  return { content, declarations: fileOf([...comment, ...declarations]) };
}

/** C99 in one file, with no heap and no state. */
import { largest } from '../../core/arrays.ts';
import { namesOf } from '../columns.ts';
import { call, mathCalls } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { programOf } from '../program/model.ts';
import { printBody } from '../program/print.ts';
import { INPUT, OUTPUT } from '../program/program.ts';
import { commented, decimal, fileOf, floatDecimal, indent, list, UNSEEN } from '../text.ts';

const octal = (character: string) =>
  Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');

/** Two question marks would start a trigraph. */
const string = (text: string) => `"${text.replace(/["\\]|(?<=\?)\?/g, '\\$&').replace(UNSEEN, octal)}"`;

const wholeType = (most: number) => (most < 2 ** 8 ? 'unsigned char' : most < 2 ** 15 ? 'short' : 'long');

export function write({ model, name, precision: real, header }: Job): Written {
  const [program, names] = [programOf(model), namesOf(model.encoding)];
  const suffix = real === 'float' ? 'f' : '';
  const number = (value: number) => (suffix ? floatDecimal(value) + suffix : decimal(value));
  const truth = (test: string) => `(${test} ? ${number(1)} : ${number(0)})`;
  const lengths = [
    names.inputs.length,
    ...program.buffers.values(),
    ...program.tables.map(({ values }) => values.length),
  ];
  // A microcontroller's int may have 16 bits.
  const counterType = largest(lengths) < 2 ** 15 ? 'int' : 'long';
  const array = (own: string) =>
    own === INPUT ? 'in' : own === OUTPUT ? 'out' : program.buffers.has(own) ? own : `${name}_${own}`;
  const { lines, read } = printBody(program, {
    number,
    array,
    calls: {
      ...mathCalls((own) => (own === 'abs' ? 'fabs' : own) + suffix),
      max: call(`fmax${suffix}`),
      min: call(`fmin${suffix}`),
      greater: (a, b) => truth(`${a} > ${b}`),
      equal: (a, b) => truth(a === b ? `!isnan(${a})` : `${a} == ${b}`),
      orElse: (a, b) => `(isnan(${a}) ? ${b} : ${a})`,
    },
    loop: (counter, from, to) => `for (${counterType} ${counter} = ${from}; ${counter} < ${to}; ${counter}++) {`,
    loopEnd: ['}'],
    statementEnd: ';',
    comment: '//',
    indent: '    ',
  });
  const strings = (label: string, texts: readonly string[]) =>
    list(`const char *const ${name}_${label}[${texts.length}] = {`, texts.map(string), '};');
  const locals = [...Array.from(program.buffers, ([own, length]) => `${own}[${length}]`), ...program.scalars];
  const unread = [INPUT, ...program.buffers.keys()].filter((own) => !read.has(own));
  const signature = `void ${name}_predict(const ${real} *in, ${real} *out)`;
  const content = fileOf([
    ...commented('//', header),
    '',
    '#include <math.h>',
    '',
    `#define ${name.toUpperCase()}_INPUTS ${names.inputs.length}`,
    `#define ${name.toUpperCase()}_OUTPUTS ${names.outputs.length}`,
    '',
    `${signature};`,
    '',
    ...strings('input_names', names.inputs),
    ...strings('output_names', names.outputs),
    ...names.categories.flatMap((own, input) => (own.length > 0 ? strings(`categories_${input}`, own) : [])),
    '',
    ...program.tables.flatMap(({ name: own, values, whole }) => {
      const type = whole ? wholeType(largest(values)) : real;
      return list(
        `static const ${type} ${array(own)}[${values.length}] = {`,
        values.map(whole ? String : number),
        '};',
      );
    }),
    '',
    signature,
    '{',
    ...indent([`${real} ${locals.join(', ')};`, ...unread.map((own) => `(void)${array(own)};`)], '    '),
    ...lines,
    '}',
  ]);
  return { content };
}

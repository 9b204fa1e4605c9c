/** C99 in one file, with no heap and no state. */
import { largest } from '../../core/arrays.ts';
import { namesOf } from '../columns.ts';
import { call, mathCalls } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { printLoops } from '../loops/print.ts';
import { programOf } from '../loops/program.ts';
import { planOf } from '../plan/plan.ts';
import { INPUT, OUTPUT } from '../plan/step.ts';
import { Tables } from '../plan/tables.ts';
import { commented, decimal, fileOf, floatDecimal, indent, list, UNSEEN } from '../text.ts';

const octal = (character: string) =>
  Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');

/** Two question marks would start a trigraph. */
const string = (text: string) => `"${text.replace(/["\\]|(?<=\?)\?/g, '\\$&').replace(UNSEEN, octal)}"`;

const wholeType = (most: number) => `int${most < 2 ** 7 ? 8 : most < 2 ** 15 ? 16 : 32}_t`;

export function write({ encoding, operations, name, precision, arithmetic: real, header }: Job): Written {
  const [program, tables, names] = [programOf(planOf(operations)), new Tables(), namesOf(encoding)];
  const suffix = real === 'float' ? 'f' : '';
  const number = (value: number) => (suffix ? floatDecimal(value) + suffix : decimal(value));
  const truth = (test: string) => `(${test} ? ${number(1)} : ${number(0)})`;
  const read = new Set<string>();
  function element(own: string, index: string, shared: boolean): string {
    if (own === INPUT) return `${precision === real ? '' : `(${real})`}in[${index}]`;
    return `${shared ? `${name}_${own}` : own === OUTPUT ? 'out' : own}[${index}]`;
  }
  const lines = printLoops(
    program.body,
    {
      number,
      element,
      assign(target, value, to) {
        for (const [, array] of value.matchAll(/(\w+)\[/g)) read.add(array);
        return `${target} = ${to === OUTPUT && precision !== real ? `(${precision})(${value})` : value};`;
      },
      calls: {
        ...mathCalls((own) => (own === 'abs' ? 'fabs' : own) + suffix),
        max: call(`fmax${suffix}`),
        min: call(`fmin${suffix}`),
        greater: (a, b) => truth(`${a} > ${b}`),
        equal: (a, b) => truth(a === b ? `!isnan(${a})` : `${a} == ${b}`),
        orElse: (a, b) => `(isnan(${a}) ? ${b} : ${a})`,
      },
      loop: (counter, from, to) => `for (int32_t ${counter} = ${from}; ${counter} < ${to}; ${counter}++) {`,
      loopEnd: ['}'],
      comment: '//',
      indent: '    ',
    },
    tables,
  );
  const strings = (label: string, texts: readonly string[]) =>
    list(`const char *const ${name}_${label}[${texts.length}] = {`, texts.map(string), '};');
  const locals = [...Array.from(program.buffers, ([own, length]) => `${own}[${length}]`), ...program.scalars];
  const unread = ['in', ...program.buffers.keys()].filter((own) => !read.has(own));
  const signature = `void ${name}_predict(const ${precision} *in, ${precision} *out)`;
  const content = fileOf([
    ...commented('//', header),
    '',
    '#include <math.h>',
    '#include <stdint.h>',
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
    ...tables.all.flatMap(({ name: own, values, whole }) => {
      const type = whole ? wholeType(largest(Array.from(values, Math.abs))) : real;
      return list(
        `static const ${type} ${name}_${own}[${values.length}] = {`,
        Array.from(values, whole ? String : number),
        '};',
      );
    }),
    '',
    signature,
    '{',
    ...indent([`${real} ${locals.join(', ')};`, ...unread.map((own) => `(void)${own};`)], '    '),
    ...lines,
    '}',
  ]);
  return { content };
}

/** C's literals and expressions. */
import { largest } from '../../core/arrays.ts';
import { call, mathCalls, type Syntax } from '../expression.ts';
import type { Precision } from '../language.ts';
import { decimal, floatDecimal, indent, list, UNSEEN } from '../text.ts';

export type NumberType = Precision | 'int32_t';

export const INDENT = '    ';

export const numberOf = (type: NumberType): ((value: number) => string) =>
  type === 'float' ? (value) => `${floatDecimal(value)}f` : type === 'double' ? decimal : String;

/** Each escape ends its literal, so that no digit can seem to belong to it. */
const octal = (character: string) =>
  Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, '0')}" "`).join('');

/** Two question marks would start a trigraph. */
export const string = (text: string): string => `"${text.replace(/["\\]|(?<=\?)\?/g, '\\$&').replace(UNSEEN, octal)}"`;

/** The narrowest type that holds these whole numbers. It is signed, as the counters that it meets are. */
export function wholeType(values: ArrayLike<number>): string {
  const most = largest(Array.from(values, Math.abs));
  return `int${most < 2 ** 7 ? 8 : most < 2 ** 15 ? 16 : 32}_t`;
}

export const constantArray = (type: string, name: string, items: readonly string[]): string[] =>
  list(`static const ${type} ${name}[${items.length}] = {`, items, '};');

export const block = (head: string, body: readonly string[]): string[] => [head, ...indent(body, INDENT), '}'];

export const forLoop = (counter: string, from: string | number, to: string | number): string =>
  `for (int32_t ${counter} = ${from}; ${counter} < ${to}; ${counter}++) {`;

export function syntaxOf(precision: Precision): Omit<Syntax, 'variable'> {
  const [number, suffix] = [numberOf(precision), precision === 'float' ? 'f' : ''];
  const choose = (test: string, yes = number(1), no = number(0)) => `((${test}) ? ${yes} : ${no})`;
  return {
    number,
    explicit: true,
    calls: {
      ...mathCalls((own) => (own === 'abs' ? 'fabs' : own) + suffix),
      max: call(`fmax${suffix}`),
      min: call(`fmin${suffix}`),
      greater: (a, b) => choose(`${a} > ${b}`),
      equal: (a, b) => choose(a === b ? `isnan(${a}) == 0` : `${a} == ${b}`),
      orElse: (a, b) => choose(`isnan(${a}) == 0`, a, b),
    },
  };
}

/** The code's arithmetic, both as C and as this program imitates it. */

import { largest } from '../../core/arrays.ts';
import type { Range } from '../../data/transform.ts';
import { block, type NumberType, wholeType } from '../c/syntax.ts';
import type { Form } from './form.ts';

/** Inputs span no more than this, and outputs stay within it, so that a difference always fits in 32 bits. */
export const SPAN_BITS = 30;

export const isFixed = (type: NumberType): type is 'int32_t' => type === 'int32_t';

/** To the nearest number of the type. */
export const rounderOf = (type: NumberType): ((value: number) => number) =>
  isFixed(type) ? Math.round : type === 'float' ? Math.fround : (value) => value;

export const bytesOf = (type: string): number => Number(/\d+/.exec(type)?.[0] ?? (type === 'float' ? 32 : 64)) / 8;

/** The type in which to store these constants. */
export const storedType = (type: NumberType, values: ArrayLike<number>): string =>
  isFixed(type) ? wholeType(values) : type;

export const largestSize = (values: ArrayLike<number>): number => largest(Float64Array.from(values, Math.abs)) ?? 0;

/** The most bits by which a number of this size can be shifted up, and stay below 2 to the power `limit`. */
export const headroom = (size: number, limit: number): number => Math.ceil(limit - Math.log2(size)) - 1;

/** 2 to the power of minus the index. */
export const POWERS = Float64Array.from({ length: 64 }, (_, bits) => 2 ** -bits);

/** C's `>>`, also for products of up to 53 bits. */
export const shiftedDown = (value: number, bits: number): number => Math.floor(value * POWERS[bits]);

/** A product, shifted down. A wide one is taken in 64 bits. */
export const scaledProduct = (a: string, b: string, bits: string | number, isWide: boolean): string =>
  isWide ? `(int32_t)(((int64_t)${a} * ${b}) >> ${bits})` : `((${a} * ${b}) >> ${bits})`;

/** On a chip with no long multiplication: the library's routines, and the operations that one product takes. */
export const WIDE = { code: 130, operations: 12 };

/** `text` plus a constant, without a doubled sign. */
export const plus = (text: string, value: number, number: (value: number) => string): string =>
  value === 0 ? text : `(${text} ${value < 0 ? '-' : '+'} ${number(Math.abs(value))})`;

export const times = (text: string, factor: number, number: (value: number) => string): string =>
  factor === 1 ? text : `(${text} * ${number(factor)})`;

export function staticFunction(type: NumberType, name: string, parameters: readonly string[], body: readonly string[]) {
  const list = parameters.map((own) => `${type} ${own}`).join(', ');
  return [`static ${type} ${name}(${list || 'void'})`, ...block('{', body)];
}

export const parametersOf = (count: number): string[] => Array.from({ length: count }, (_, i) => `x${i}`);

export const widthOf = ({ min, max }: Range): number => max - min;

export function constantForm(type: NumberType, inputs: number, value: number, number: (value: number) => string): Form {
  const parameters = parametersOf(inputs);
  return {
    description: 'a constant',
    cost: { data: bytesOf(type), code: 4, operations: 0 },
    run: () => value,
    code: (name) =>
      staticFunction(type, name, parameters, [...parameters.map((own) => `(void)${own};`), `return ${number(value)};`]),
  };
}

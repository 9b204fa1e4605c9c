/** A dense network with one output, as a form of code. */

import { largest, sum } from '../../core/arrays.ts';
import type { Unit } from '../../network/units.ts';
import { block, constantArray, forLoop, type NumberType, numberOf } from '../c/syntax.ts';
import {
  bytesOf,
  headroom,
  isFixed,
  parametersOf,
  plus,
  rounderOf,
  scaledProduct,
  shiftedDown,
  staticFunction,
  storedType,
  WIDE,
} from './arithmetic.ts';
import { addCosts, type Cost, type Form } from './form.ts';

/** A unit with more inputs than this sums them in a loop. */
const MOST_UNROLLED = 6;
/** The fraction bits of an integer input, which runs from 0 to 1. */
export const INPUT_BITS = 24;

/** A layer in the code's own numbers. */
interface Layer {
  readonly units: readonly Unit[];
  /** For integers: what brings a sum to the scale of the layer's values. */
  readonly shift: number;
}

interface Arithmetic {
  readonly layers: readonly Layer[];
  /** What is added to the last sum, which then has no bias. */
  readonly base: number;
  readonly sumType: string;
  input(value: number): number;
  accumulate(total: number, weight: number, value: number): number;
  finish(total: number, shift: number): number;
  activate(sum: number): number;
  readonly text: {
    input(value: string): string;
    weight(element: string): string;
    bias(element: string): string;
    finish(shift: number): string;
    /** The body of a function of `z`. */
    readonly activate: string[];
  };
  readonly bias: number;
  readonly activation: Cost;
  readonly product: Cost;
}

function floating(type: NumberType, layers: readonly Unit[][]): Arithmetic {
  const [round, one] = [rounderOf(type), numberOf(type)(1)];
  const last = layers[layers.length - 1][0];
  return {
    layers: layers.map((units) => ({ units: units.map((unit) => unit.map(round)), shift: 0 })),
    base: round(last[last.length - 1]),
    sumType: type,
    bias: 1,
    input: (value) => value,
    accumulate: (total, weight, value) => round(total + round(weight * value)),
    finish: (total) => total,
    activate: (z) => round(1 / round(1 + round(z * z))),
    text: {
      input: (value) => value,
      weight: (element) => element,
      bias: (element) => element,
      finish: () => 'sum',
      activate: [`return ${one} / (${one} + (z * z));`],
    },
    activation: { data: 0, code: 14, operations: 3 },
    product: { data: 0, code: 8, operations: 2 },
  };
}

/** Values run from 0 to 1, and each unit's weights are scaled so that the sum of their sizes cannot overflow. */
function fixed(layers: readonly Unit[][], isWide: boolean): Arithmetic | undefined {
  const [bits, weightBits] = isWide ? [INPUT_BITS, 28] : [14, 17];
  const [one, last] = [2 ** bits, layers[layers.length - 1][0]];
  const scaled = layers.map((given, at) => {
    const isLast = at === layers.length - 1;
    // The activation is 0 from 2 on, so the code halves what it reads.
    const units = isLast ? [last.with(-1, 0)] : given.map((unit) => unit.map((weight) => weight / 2));
    const size = largest(units.map((unit) => sum(unit.map(Math.abs))));
    const up = Math.min(30 - (isLast && !isWide ? bits : 0), headroom(1.01 * size, weightBits));
    const whole = units.map((unit) => unit.map((weight) => Math.round(weight * 2 ** up)));
    return { units: whole, shift: isLast ? up + bits : up, isSafe: size < (isLast ? 2 ** 29 : 2 ** (31 - bits)) };
  });
  const base = Math.round(last[last.length - 1] + 0.5);
  if (!scaled.every(({ shift, isSafe }) => shift >= 0 && isSafe) || Math.abs(base) > 2 ** 30) return undefined;
  const times = (a: string, b: string) => scaledProduct(a, b, bits, isWide);
  const cast = isWide ? '(int64_t)' : '(int32_t)';
  return {
    layers: scaled,
    base,
    sumType: isWide ? 'int64_t' : 'int32_t',
    bias: one,
    input: (value) => shiftedDown(value, INPUT_BITS - bits),
    accumulate: (total, weight, value) => total + weight * value,
    finish: shiftedDown,
    activate(z) {
      if (Math.abs(z) >= one) return 0;
      const inside = one - shiftedDown(z * z, bits);
      return shiftedDown(shiftedDown(inside * inside, bits) * inside, bits);
    },
    text: {
      input: (value) => (isWide ? value : `${value} >> ${INPUT_BITS - bits}`),
      weight: (element) => `${cast}${element}`,
      bias: (element) => `${cast}${element} * ${one}`,
      finish: (shift) => (isWide ? `(int32_t)(sum >> ${shift})` : `(sum >> ${shift})`),
      activate: [
        'int32_t y = 0;',
        ...block(`if ((z > -${one}) && (z < ${one})) {`, [
          `const int32_t inside = ${one} - ${times('z', 'z')};`,
          `y = ${times('inside', 'inside')};`,
          `y = ${times('y', 'inside')};`,
        ]),
        'return y;',
      ],
    },
    activation: isWide
      ? { data: 0, code: 70 + WIDE.code, operations: 6 + 3 * WIDE.operations }
      : { data: 0, code: 36, operations: 10 },
    product: isWide ? { data: 0, code: 28, operations: 1 + WIDE.operations } : { data: 0, code: 8, operations: 2 },
  };
}

function layerCode(type: NumberType, name: string, { layers, text, sumType, base }: Arithmetic, at: number): string[] {
  const { units, shift } = layers[at];
  const [number, isLast, fanIn] = [numberOf(type), at === layers.length - 1, units[0].length - 1];
  const values = isLast ? units[0].slice(0, -1) : units.flat();
  const [stored, weights, from] = [storedType(type, values), `weights${at + 1}`, `values${at}`];
  const term = (i: string | number) => `sum += ${text.weight(`${isLast ? weights : 'unit'}[${i}]`)} * ${from}[${i}];`;
  const terms =
    fanIn > MOST_UNROLLED
      ? block(forLoop('i', 0, fanIn), [term('i')])
      : Array.from({ length: fanIn }, (_, i) => term(i));
  const table = constantArray(stored, weights, values.map(number));
  if (isLast)
    return [
      ...table,
      '{',
      ...[`${sumType} sum = ${number(0)};`, ...terms, `y = ${plus(text.finish(shift), base, number)};`].map(
        (line) => `    ${line}`,
      ),
      '}',
    ];
  return [
    ...table,
    `${type} values${at + 1}[${units.length}];`,
    ...block(forLoop('u', 0, units.length), [
      `const ${stored} *unit = &${weights}[u * ${fanIn + 1}];`,
      `${sumType} sum = ${text.bias(`unit[${fanIn}]`)};`,
      ...terms,
      `values${at + 1}[u] = ${name}_activation(${text.finish(shift)});`,
    ]),
  ];
}

function costOf(type: NumberType, { layers, activation, product }: Arithmetic): Cost {
  const each = layers.map(({ units }, at) => {
    const [fanIn, isLast] = [units[0].length - 1, at === layers.length - 1];
    return {
      data: units.flat().length * bytesOf(storedType(type, units.flat())),
      code: (isLast ? 8 : 30) + (fanIn > MOST_UNROLLED ? 20 + product.code : fanIn * product.code),
      operations: units.length * (fanIn * product.operations + (isLast ? 1 : activation.operations)),
    };
  });
  return addCosts([...each, { ...activation, operations: 0 }]);
}

function formOf(type: NumberType, arithmetic: Arithmetic): Form {
  const { layers, base, bias, input, accumulate, finish, activate, text } = arithmetic;
  const sizes = [layers[0].units[0].length - 1, ...layers.map(({ units }) => units.length)];
  const [buffers, parameters, round] = [
    sizes.map((size) => new Float64Array(size)),
    parametersOf(sizes[0]),
    rounderOf(type),
  ];
  return {
    description: layers.length === 1 ? 'a weighted sum' : `a ${sizes.join('-')} network`,
    cost: costOf(type, arithmetic),
    run(inputs) {
      for (let i = 0; i < sizes[0]; i++) buffers[0][i] = input(inputs[i]);
      for (let at = 0; at < layers.length; at++) {
        const { units, shift } = layers[at];
        const isLast = at === layers.length - 1;
        for (let u = 0; u < units.length; u++) {
          let total = isLast ? 0 : units[u][sizes[at]] * bias;
          for (let i = 0; i < sizes[at]; i++) total = accumulate(total, units[u][i], buffers[at][i]);
          buffers[at + 1][u] = isLast ? finish(total, shift) : activate(finish(total, shift));
        }
      }
      return round(buffers[layers.length][0] + base);
    },
    code: (name) => [
      ...(layers.length > 1 ? [...staticFunction(type, `${name}_activation`, ['z'], text.activate), ''] : []),
      ...staticFunction(type, name, parameters, [
        `const ${type} values0[${sizes[0]}] = {${parameters.map(text.input).join(', ')}};`,
        `${type} y;`,
        ...layers.flatMap((_, at) => layerCode(type, name, arithmetic, at)),
        'return y;',
      ]),
    ],
  };
}

/** The ways to compute a network, the cheapest first. Integer inputs count as running from 0 to 1. */
export function networkForms(type: NumberType, layers: readonly Unit[][]): Form[] {
  const ways = isFixed(type) ? [fixed(layers, false), fixed(layers, true)] : [floating(type, layers)];
  return ways.flatMap((way) => (way ? formOf(type, way) : []));
}

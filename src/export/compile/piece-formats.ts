/** How a piece of polynomial is stored and computed: in floating point, or in integers. */

import { sum } from '../../core/arrays.ts';
import type { NumberType } from '../c/syntax.ts';
import { headroom, largestSize, POWERS, rounderOf, SPAN_BITS, scaledProduct, shiftedDown, WIDE } from './arithmetic.ts';
import { isMonotone, valueAt } from './remez.ts';

export interface Piece {
  readonly from: number;
  /** The value at `from`. */
  readonly base: number;
  /** Of the first power and up. */
  readonly terms: readonly number[];
  /** For integers: what stretches the piece to a fixed length, and what brings its sum to the scale of `base`. */
  readonly gain?: number;
  readonly shift?: number;
}

export interface Format {
  /** The range of the arithmetic's error, at a point of this slope in a piece that rises by about `span`. */
  noise(slope: number, width: number, span: number, degree: number): number;
  /** How far the output lags behind on average, since every shift rounds down. */
  lag(slope: number, width: number, span: number, degree: number): number;
  /** What the last rounding of the output adds to that. */
  readonly rounding: number;
  /** The share of the way along a piece at which its polynomial is read at its far end. */
  reach(width: number): number;
  /** From coefficients in that share. Nothing if the numbers do not fit. */
  piece(from: number, width: number, base: number, terms: readonly number[]): Piece | undefined;
  /** Before the last rounding. */
  value(piece: Piece, x: number): number;
  output(piece: Piece, x: number): number;
  /** Whether the output is sure to be within these limits, at `x` and at the inputs about it. */
  isWithin(piece: Piece, x: number, slope: number, low: number, high: number): boolean;
  /** Whether the arithmetic keeps a polynomial monotone. */
  staysMonotone(piece: Piece, width: number, direction: number): boolean;
  /** C, from `x` and a pointer `piece` to the returned value. */
  statements(degree: number): string[];
  /** Beyond the search for the piece. */
  cost(degree: number): { code: number; operations: number };
}

const horner = (degree: number, step: (term: string) => string) =>
  Array.from({ length: degree - 1 }, (_, done) => `y = ${step(`piece->terms[${degree - 2 - done}]`)};`);

export function floatingFormat(type: NumberType, size: number): Format {
  const [round, epsilon] = [rounderOf(type), type === 'float' ? 2 ** -24 : 2 ** -53];
  function value({ from, base, terms }: Piece, x: number): number {
    const t = round(x - from);
    let y = 0;
    for (let j = terms.length - 1; j >= 0; j--) y = round(round(y * t) + terms[j]);
    return round(round(y * t) + base);
  }
  return {
    noise: (_slope, _width, span, degree) => 2 * degree * epsilon * span,
    lag: () => 0,
    rounding: epsilon * size,
    reach: () => 1,
    piece: (from, width, base, terms) => ({
      from,
      base: round(base),
      terms: terms.map((term, j) => round(term / width ** (j + 1))),
    }),
    value,
    output: value,
    isWithin: (piece, x, _slope, low, high) => value(piece, x) >= low && value(piece, x) <= high,
    staysMonotone: () => true,
    statements: (degree) => [
      `const ${type} t = x - piece->from;`,
      `${type} y = piece->terms[${degree - 1}];`,
      ...horner(degree, (term) => `(y * t) + ${term}`),
      'return (y * t) + piece->base;',
    ],
    cost: (degree) => ({ code: 8 + 8 * degree, operations: 1 + 2 * degree }),
  };
}

/** The bits of the place in a piece and of the coefficients. Their product must fit in 32 bits, unless it is wide. */
const LAYOUTS = [
  { place: 13, term: 15 },
  { place: 15, term: 15 },
  { place: 15, term: 16 },
  { place: 22, term: 30, isWide: true },
];
const MOST_GUARD_BITS = 6;
/** Where there are no more different places than this, each is tried for a step the wrong way. */
const MOST_TRIED = 2 ** 15;

/** `size` bounds the outputs. */
export const fixedFormats = (size: number): Format[] =>
  LAYOUTS.map(({ place, term, isWide = false }) => {
    const guard = Math.max(0, Math.min(MOST_GUARD_BITS, headroom(size + 1, SPAN_BITS)));
    const [fine, half, steps] = [2 ** guard, (2 ** guard) >> 1, 2 ** place];
    const gainOf = (width: number) => Math.floor(2 ** SPAN_BITS / width);
    function sumAt({ base, terms, shift = 0 }: Piece, t: number): number {
      let y = 0;
      for (let j = terms.length - 1; j >= 0; j--) y = shiftedDown(y * t, place) + terms[j];
      return base + shiftedDown(y * t, shift);
    }
    const placeOf = ({ from, gain = 0 }: Piece, x: number) => shiftedDown((x - from) * gain, SPAN_BITS - place);
    return {
      noise: (slope, width, span, degree) => (slope * width) / steps + degree * span * POWERS[term - 1],
      lag: (slope, width, span, degree) => ((slope * width) / steps + (degree - 1) * span * POWERS[term]) / 2,
      rounding: 0.5 + 1 / fine,
      reach: (width) => (width * gainOf(width)) / 2 ** SPAN_BITS,
      piece(from, width, base, terms) {
        // No partial sum is larger than the sum of the terms' sizes and their roundings, so nothing overflows.
        const total = fine * sum(terms.map(Math.abs));
        const fitting = Math.min(
          headroom(total * 1.001, isWide ? term : 31 - place),
          headroom(fine * largestSize(terms) * 1.001, term),
        );
        const shift = Math.min(isWide ? 62 : 30, place + fitting);
        if (shift < 0 || total >= 2 ** SPAN_BITS) return undefined;
        const whole = terms.map((own) => Math.round(own * fine * 2 ** (shift - place)));
        return { from, gain: gainOf(width), base: Math.round(base * fine) + half, terms: whole, shift };
      },
      value: (piece, x) => (sumAt(piece, placeOf(piece, x)) - half) / fine,
      output: (piece, x) => shiftedDown(sumAt(piece, placeOf(piece, x)), guard),
      isWithin({ from, gain = 0, base, terms, shift = 0 }, x, slope, low, high) {
        const share = ((x - from) * gain) / 2 ** SPAN_BITS;
        const unit = (share * POWERS[shift] * steps) / fine;
        const exact = (base - half) / fine + unit * valueAt(terms, share);
        const lag = (slope * 2 ** SPAN_BITS) / steps / gain;
        const drop = unit * Math.max(0, terms.length - 1) + 1 / fine;
        return exact - drop - Math.max(0, lag) - 0.5 >= low && exact - Math.min(0, lag) + 0.5 <= high;
      },
      staysMonotone(piece, width, direction) {
        // Each step but the last drops less than 1, which a slope of that much for each step makes up for.
        const drops = piece.terms.findLastIndex(Boolean);
        if (drops <= 0 || isMonotone([0, ...piece.terms], direction, drops * 2 ** place)) return true;
        const [count, last] = [Math.min(width, 2 ** place), placeOf(piece, piece.from + width)];
        const at = (step: number) =>
          shiftedDown(sumAt(piece, count === width ? placeOf(piece, piece.from + step) : Math.min(last, step)), guard);
        if (count > MOST_TRIED) return false;
        for (let step = 1, before = at(0); step <= count; step++) {
          const now = at(step);
          if (direction * (now - before) < 0) return false;
          before = now;
        }
        return true;
      },
      statements: (degree) => [
        `const int32_t t = ((x - piece->from) * piece->gain) >> ${SPAN_BITS - place};`,
        `int32_t y = piece->terms[${degree - 1}];`,
        ...horner(degree, (own) => `${scaledProduct('y', 't', place, isWide)} + ${own}`),
        `return (${scaledProduct('y', 't', 'piece->shift', isWide)} + piece->base) >> ${guard};`,
      ],
      cost: (degree) => ({
        code: 16 + (isWide ? WIDE.code + 24 * degree : 10 * degree),
        operations: 4 + degree * (isWide ? 2 + WIDE.operations : 3),
      }),
    };
  });

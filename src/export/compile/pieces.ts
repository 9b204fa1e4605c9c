/** A curve as pieces of polynomial. Each starts where the last one ended, and reaches as far as it can. */

import { joined, levelsOf } from '../../core/arrays.ts';
import { bytesOf, isFixed, largestSize } from './arithmetic.ts';
import { type Passed, searchWorst } from './check.ts';
import { type Corridor, type Form, priceOf, type Task } from './form.ts';
import { type Format, fixedFormats, floatingFormat, type Piece } from './piece-formats.ts';
import { piecesForm } from './pieces-code.ts';
import { isMonotone, polynomialWithin } from './remez.ts';
import { lineOf } from './sampling.ts';

const SAMPLES = 2400;
const MOST_PIECES = 1000;
/** The likeliest first, since its price cuts the others short. */
const DEGREES = [3, 4, 5, 2, 6, 7, 1];
/** The share of the room that is used at the samples, at first. The rest is for what lies between them. */
const USED = 0.99;
const MOST_ROUNDS = 8;
/** A curve is made monotone unless that would take more than this share of the corridor somewhere. */
const MONOTONE_PRICE = 0.8;

interface Curve extends Omit<Corridor, 'model'> {
  readonly x: Float64Array;
  /** From the sample before. */
  readonly slopes: Float64Array;
  /** 1 or -1 if the code must only rise or only fall. */
  readonly direction: number;
}

/** The part of a corridor that a curve can use if it never turns back. */
function oneWay({ low, high }: Pick<Corridor, 'low' | 'high'>, direction: number) {
  const [lows, highs] = [low.slice(), high.slice()];
  const { length } = low;
  for (let done = 1; done < length; done++) {
    const [ahead, behind] = direction > 0 ? [done, length - 1 - done] : [length - 1 - done, done];
    lows[ahead] = Math.max(lows[ahead], lows[ahead - direction]);
    highs[behind] = Math.min(highs[behind], highs[behind + direction]);
  }
  return { low: lows, high: highs };
}

function curveOf(task: Task, x: Float64Array, used: number): Curve {
  const wanted = task.wanted([x]);
  const { centre } = wanted;
  const [low, high] = [wanted.low, wanted.high].map((edge) =>
    edge.map((value, at) => {
      // The room may change by a step, anywhere between two samples.
      const gaps = [at - 1, at, at + 1].map((near) => Math.abs((edge[near] ?? Infinity) - (centre[near] ?? 0)));
      return centre[at] + Math.sign(value - centre[at]) * used * Math.min(...gaps);
    }),
  );
  const direction = task.mayTurn ? 0 : task.directions[0] || Math.sign(centre[x.length - 1] - centre[0]);
  const slopes = centre.map((value, at) => (value - centre[at - 1]) / (x[at] - x[at - 1]));
  const narrowed = direction === 0 ? undefined : oneWay({ low, high }, direction);
  const isOpen = narrowed?.low.every(
    (value, at) => narrowed.high[at] - value >= (1 - MONOTONE_PRICE) * (high[at] - low[at]),
  );
  return narrowed && (isOpen || task.directions[0])
    ? { x, centre, slopes, ...narrowed, direction }
    : { x, centre, slopes, low, high, direction: 0 };
}

/** The way in which the code for a curve must move: 1, -1, or 0 for either. */
export const directionOf = (task: Task): number => curveOf(task, lineOf(task, SAMPLES), USED).direction;

/** A piece from `base` at sample `first` to sample `last`, if one stays in the corridor. A strict one's arithmetic is monotone too. */
function pieceOver(
  curve: Curve,
  format: Format,
  degree: number,
  base: number,
  first: number,
  last: number,
  isStrict: boolean,
) {
  const { x, low, high, centre, slopes, direction } = curve;
  const [count, width] = [last - first, x[last] - x[first]];
  const [reach, span] = [format.reach(width), Math.abs(centre[last] - centre[first])];
  const samples = { x: new Float64Array(count), y: new Float64Array(count), room: new Float64Array(count) };
  // With its start fixed, a piece is base + t q(t), where q has one term fewer.
  for (let at = first + 1; at <= last; at++) {
    const t = (reach * (x[at] - x[first])) / width;
    const slope = slopes[at];
    const noise = format.noise(Math.abs(slope), width, span, degree) / 2;
    const room = (high[at] - low[at]) / 2 - format.rounding - noise;
    if (!(room > 0)) return undefined;
    samples.x[at - first - 1] = t;
    samples.y[at - first - 1] = ((high[at] + low[at]) / 2 + format.lag(slope, width, span, degree) - base) / t;
    samples.room[at - first - 1] = room / t;
  }
  for (let terms = degree; terms >= 0; terms--) {
    const found = polynomialWithin(samples, terms);
    if (!found && count > 1) return undefined;
    const piece = found && format.piece(x[first], width, base, found);
    if (!piece || (direction !== 0 && !isMonotone([0, ...found], direction))) continue;
    if (isStrict && !format.staysMonotone(piece, width, direction)) continue;
    for (let at = first + 1; at <= last; at++)
      if (!format.isWithin(piece, x[at], slopes[at], low[at], high[at])) return undefined;
    return piece;
  }
  return undefined;
}

/** The longest piece from a sample, sought first at about `usual` samples. */
function longest(
  curve: Curve,
  format: Format,
  degree: number,
  base: number,
  first: number,
  usual: number,
  isStrict = false,
): { piece?: Piece; reached: number } {
  const { x, direction } = curve;
  let [reached, failed] = [first, x.length];
  let piece: Piece | undefined;
  while (failed - reached > 1 + (failed < x.length ? (reached - first) / (isStrict ? 10 : 300) : 0)) {
    const last =
      failed < x.length
        ? (reached + failed) >> 1
        : Math.min(failed - 1, first + Math.max(usual, 2 * (reached - first)));
    const found = pieceOver(curve, format, degree, base, first, last, isStrict);
    if (found) [piece, reached] = [found, last];
    else failed = last;
  }
  // This check is slow and seldom fails, so the first search goes without it.
  if (!piece || isStrict || direction === 0 || format.staysMonotone(piece, x[reached] - x[first], direction))
    return { piece, reached };
  return longest(curve, format, degree, base, first, reached - first, true);
}

function cover(curve: Curve, format: Format, degree: number, most: number): Piece[] | undefined {
  const { x, low, high } = curve;
  const [middle, half] = [(high[0] + low[0]) / 2, (high[0] - low[0]) / 2 - format.rounding];
  const pieces: Piece[] = [];
  let bases = [0, -0.9, 0.9].map((side) => middle + side * half);
  for (let first = 0, usual = 64; first < x.length - 1; ) {
    const { piece, reached } = bases
      .map((base) => longest(curve, format, degree, base, first, usual))
      .reduce((a, b) => (b.reached > a.reached ? b : a));
    if (!piece || pieces.push(piece) > most) return undefined;
    [first, usual, bases] = [reached, reached - first, [format.value(piece, x[reached])]];
  }
  return pieces;
}

/** The cheapest pieces that pass `verify`. */
export function piecesFor(task: Task, verify = searchWorst): Passed | undefined {
  const { type } = task;
  let x = lineOf(task, SAMPLES);
  let curve = curveOf(task, x, USED);
  const size = Math.max(largestSize(curve.low), largestSize(curve.high));
  const formats = isFixed(type) ? fixedFormats(size) : [floatingFormat(type, size)];
  let ways = formats.flatMap((format) => DEGREES.map((degree) => ({ format, degree })));
  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const found: Form[] = [];
    const worked = ways.filter(({ format, degree }) => {
      const least = isFixed(type) ? 12 + 2 * degree : bytesOf(type) * (2 + degree);
      const most = (priceOf(found.at(-1)) - priceOf({ cost: { data: 0, ...format.cost(degree) } })) / least;
      const pieces = most >= 1 ? cover(curve, format, degree, Math.min(MOST_PIECES, most)) : undefined;
      const own = pieces && piecesForm(type, format, degree, pieces);
      return own && priceOf(own) < priceOf(found.at(-1)) && found.push(own);
    });
    const form = found.at(-1);
    if (!form) return undefined;
    const result = verify(task, form);

    if (!result.failures) return { form, result };
    x = levelsOf(joined([x, result.failures[0]]));
    [curve, ways] = [curveOf(task, x, USED ** (1 + round ** 2)), worked.toReversed()];
  }
  return undefined;
}

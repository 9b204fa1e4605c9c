/** Round values along a scale: as many as have room for their labels. */
import { DAY, dateOf, daysOfTime } from '../../data/dates.ts';
import { dateText, textWidth } from '../text.ts';
import { type Scale, shareOf } from './scale.ts';
import { TICK_FONT } from './sizes.ts';

export interface Tick {
  readonly share: number;
  readonly text: string;
}
type Labelled = readonly (readonly [value: number, text: string])[];

const MOST_TICKS = 9;

function multiples(step: number, low: number, high: number): number[] {
  const first = Math.ceil(low / step);
  const length = Math.min(100, Math.floor(high / step) - first + 1);
  return Array.from({ length }, (_, at) => Number(((first + at) * step).toPrecision(15)));
}

/** `size` chooses the notation, so that all labels of a linear axis can share one. */
function numberText(value: number, size = Math.abs(value), decimals = 0): string {
  const isPlain = value === 0 || (size >= 1e-4 && size < 1e9);
  const text = isPlain
    ? value.toFixed(Math.max(decimals, String(value).split('.')[1]?.length ?? 0))
    : value.toExponential().replace('+', '');
  const grouped =
    isPlain && size >= 1e4 ? text.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ',')) : text;
  return grouped.replaceAll('-', '−');
}

function* linearTicks({ low, high, kind }: Scale): Generator<Labelled> {
  const finest = Math.floor(Math.log10(high / 2 - low / 2)) - 1;
  const size = Math.max(Math.abs(low), Math.abs(high));
  for (let power = kind === 'count' ? Math.max(0, finest) : finest; power < finest + 3; power++)
    for (const digit of [1, 2, 5])
      yield multiples(Number(`${digit}e${power}`), low, high).map((value) => [
        value,
        numberText(value, size, size < 1e-4 ? 0 : Math.max(0, -power)),
      ]);
}

function* logTicks(scale: Scale): Generator<Labelled> {
  const [least, most] = [scale.low, scale.high].map((end) => Math.log10(Math.abs(end))).sort((a, b) => a - b);
  const labelled = (every: number, digits: readonly number[]): Labelled =>
    multiples(every, Math.floor(least), most)
      .flatMap((power) => digits.map((digit) => Math.sign(scale.low) * Number(`${digit}e${power}`)))
      .filter((value) => value >= scale.low && value <= scale.high)
      .sort((a, b) => a - b)
      .map((value) => [value, most < 7 && least > -5 ? numberText(value) : numberText(value, Infinity)]);
  if (most - least < 1) yield* linearTicks(scale);
  yield labelled(1, [1, 2, 5]);
  for (const every of [1, 2, 3, 5, 10, 20, 50, 100]) yield labelled(every, [1]);
}

const SECOND = 1000 / DAY;
const CLOCK_STEPS = [1, 5, 15, 30, 60, 300, 900, 1800, 3600, 10_800, 21_600, 43_200].map((count) => count * SECOND);
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000];

function* dateTicks({ low, high }: Scale): Generator<Labelled> {
  for (const step of [...CLOCK_STEPS, 1, 2, 7, 14])
    yield multiples(step, low, high).map((days) => [days, dateText(days, step)]);
  const [first, last] = [low, high].map(dateOf).map((date) => 12 * date.getUTCFullYear() + date.getUTCMonth());
  for (const step of MONTH_STEPS)
    yield multiples(step, first + 1, last)
      .map((month) => daysOfTime(Date.UTC(Math.floor(month / 12), month % 12)))
      .map((days) => [days, dateText(days, 31 * step)]);
}

/** The finest set that fits, or else the ends of the coarsest that has two. */
function chosen(scale: Scale, fits: (ticks: readonly Tick[]) => boolean, keep = (_: Tick) => true): Tick[] {
  const sets = [...{ linear: linearTicks, count: linearTicks, log: logTicks, date: dateTicks }[scale.kind](scale)]
    .filter(({ length }) => length < 100)
    .map((set) => set.map(([value, text]) => ({ share: shareOf(scale, value), text })).filter(keep))
    .filter(({ length }) => length > 1);
  const ends = sets.toReversed().map((set) => [set[0], set[set.length - 1]]);
  return [...sets, ...ends].find((set) => set.length <= MOST_TICKS && fits(set)) ?? sets.at(-1)?.slice(0, 1) ?? [];
}

const areApart = (ticks: readonly Tick[], length: number, sizeOf: (tick: Tick) => number) =>
  ticks.slice(1).every((tick, at) => (tick.share - ticks[at].share) * length >= (sizeOf(tick) + sizeOf(ticks[at])) / 2);

export const widthOf = ({ text }: Tick): number => textWidth(text, TICK_FONT);

/** For a horizontal axis of at least `length` pixels, beside which labels may stick out by `before` and `after`. */
export const ticksAcross = (scale: Scale, length: number, before: number, after: number): Tick[] =>
  chosen(
    scale,
    (ticks) => areApart(ticks, length, (tick) => widthOf(tick) + TICK_FONT),
    (tick) => widthOf(tick) / 2 <= Math.min(before + tick.share * length, after + (1 - tick.share) * length),
  );

export const ticksUp = (scale: Scale, length: number): Tick[] =>
  chosen(scale, (ticks) => areApart(ticks, length, () => 2.5 * TICK_FONT));

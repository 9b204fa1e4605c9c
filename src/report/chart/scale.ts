/** From values to places along an axis. */
export interface Scale {
  readonly label: string;
  readonly low: number;
  readonly high: number;
  /** A logarithmic scale is of one sign. Dates are in days, as a spreadsheet counts them. */
  readonly kind: 'linear' | 'log' | 'date' | 'count';
}

/** From 0 at the low end to 1 at the high one. A value that has no logarithm lies beyond the end nearest to 0. */
export function shareOf({ low, high, kind }: Scale, value: number): number {
  if (kind !== 'log') return (value / 2 - low / 2) / (high / 2 - low / 2);
  return Math.log(Math.max(value / low, Number.MIN_VALUE)) / Math.log(high / low);
}

export function valueAt({ low, high, kind }: Scale, share: number): number {
  return kind === 'log' ? low * (high / low) ** share : low * (1 - share) + high * share;
}

/** The least and the greatest finite value. */
export function extentOf(...lists: readonly ArrayLike<number>[]): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const list of lists)
    for (let at = 0; at < list.length; at++)
      if (Number.isFinite(list[at])) [low, high] = [Math.min(low, list[at]), Math.max(high, list[at])];
  return low <= high ? [low, high] : [0, 0];
}

const MARGIN = 0.03;
/** Values that differ by a smaller share of their size differ by rounding alone. */
const RESOLUTION = 1e-13;

/** A scale that holds all these values, with a margin. It is linear if they have no logarithms. */
export function scaleOver(label: string, lists: readonly ArrayLike<number>[], kind: Scale['kind'] = 'linear'): Scale {
  const [low, high] = extentOf(...lists);
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (high - low <= RESOLUTION * size) {
    const reach = kind === 'date' ? 1 : size / 10 || 1;
    return { label, low: low - reach, high: high + reach, kind: kind === 'log' ? 'linear' : kind };
  }
  const tight = { label, low, high, kind: kind === 'log' && low <= 0 && high >= 0 ? 'linear' : kind } as const;
  return { ...tight, low: valueAt(tight, -MARGIN), high: valueAt(tight, 1 + MARGIN) };
}

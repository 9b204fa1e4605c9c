/** Spearman's rank correlations among a table's inputs. */

import { figure, quoted } from '../core/words.ts';
import type { RawColumns } from '../data/match.ts';
import { dot } from '../linalg/vector.ts';
import { centred } from '../training/kernel/warp.ts';
import type { Space } from './space.ts';

/** A correlation is reported if it is this large, and this many times what chance gives. */
const CORRELATED = { least: 0.3, deviations: 3.5, listed: 5 };

/** Standardised, with equal values sharing a rank. */
function ranksOf(values: RawColumns[number]): Float64Array {
  const sorted = Float64Array.from(values).sort();
  const ranks = new Map<number, number>();
  for (const [at, value] of sorted.entries()) ranks.set(value, (ranks.get(value) ?? at - 0.5) + 0.5);
  const own = centred(Float64Array.from(values, (value) => ranks.get(value) ?? 0));
  const size = Math.sqrt(dot(own, own)) || 1;
  return own.map((rank) => rank / size);
}

/** A sentence on the free inputs that are correlated, if any are. */
export function correlations({ inputs, free }: Space, rows: readonly (RawColumns[number] | undefined)[]): string[] {
  const ranked = free.flatMap((at) => {
    const [input, values] = [inputs[at], rows[at]];
    const isOrdered = input.kind === 'number' || input.categories.length === 2;
    return values && isOrdered ? { name: input.name, ranks: ranksOf(values) } : [];
  });
  const least = Math.max(CORRELATED.least, Math.min(0.9, CORRELATED.deviations / Math.sqrt(ranked[0]?.ranks.length)));
  const pairs = ranked
    .flatMap((a, at) => ranked.slice(at + 1).map((b) => ({ a, b, size: dot(a.ranks, b.ranks) })))
    .filter(({ size }) => Math.abs(size) > least)
    .sort((one, other) => Math.abs(other.size) - Math.abs(one.size))
    .map(({ a, b, size }) => `${quoted(a.name)} with ${quoted(b.name)} (${figure(size, 2)})`);
  if (pairs.length === 0) return [];
  const more = pairs.length > CORRELATED.listed ? ` and ${pairs.length - CORRELATED.listed} more pairs` : '';
  return [
    `Inputs are correlated in the rows: ${pairs.slice(0, CORRELATED.listed).join(', ')}${more}. The indices take them as independent, and so rest on combinations that the model has not seen.`,
  ];
}

/** Halton's evenly spread points, with the digits of each axis permuted at random. */
import { indices } from '../core/arrays.ts';
import type { Random } from '../core/random.ts';

/** Digits are kept down to about this. It is also the most points. */
const RESOLUTION = 2 ** 24;

function primes(count: number): number[] {
  const found: number[] = [];
  for (let next = 2; found.length < count; next++) if (found.every((prime) => next % prime)) found.push(next);
  return found;
}

/** Gives, for each axis, the shares of `count` points from the `first` on. */
export function scrambledHalton(axes: number, random: Random): (first: number, count: number) => Float64Array[] {
  const scrambles = primes(axes).map((base) =>
    Array.from({ length: Math.ceil(Math.log(RESOLUTION) / Math.log(base)) }, () => random.shuffle(indices(base))),
  );
  return (first, count) =>
    scrambles.map((permutations) => {
      const [base, shares] = [permutations[0].length, new Float64Array(count)];
      for (let at = 0; at < count; at++) {
        let [rest, unit] = [first + at, 1];
        for (const permutation of permutations) {
          unit /= base;
          shares[at] += unit * permutation[rest % base];
          rest = (rest / base) | 0;
        }
      }
      return shares;
    });
}

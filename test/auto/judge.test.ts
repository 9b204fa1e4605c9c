import { expect, test } from 'vitest';
import { judge } from '../../src/auto/judge.ts';
import { indices } from '../../src/core/arrays.ts';
import { Random } from '../../src/core/random.ts';
import { addScaled, norm, scaled } from '../../src/linalg/vector.ts';
import { times } from '../support/cli.ts';
import { normals } from '../support/reference.ts';

const random = new Random(4);
const [a, b] = [normals(random, 4000), normals(random, 4000)];
const candidate = (errors, size = 10, penalty = 1) => ({ errors, size, penalty });
const hear = (candidates, options = {}) =>
  judge({ candidates, pieces: indices(candidates[0].errors.length), blends: true, power: 2, ...options });
const sharesOf = (...input) => [...hear(...input).shares];

test('unrelated errors are blended in inverse proportion to their squares, and related ones are not', () => {
  const [share] = sharesOf([candidate(a), candidate(scaled(b, Math.SQRT2))]);
  expect(share).toBeCloseTo(2 / 3, 1);
  expect(sharesOf([candidate(scaled(a, 1.5)), candidate(a)])).toEqual([0, 1]);
});

test('the smaller model wins a tie, but not where it is worse on every row', () => {
  expect(sharesOf([candidate(a, 1000), candidate(addScaled(a, 0.03, b), 5)])).toEqual([0, 1]);
  expect(sharesOf([candidate(a, 1000), candidate(scaled(a, 1.01), 5)])).toEqual([1, 0]);
  expect(sharesOf([candidate(scaled(a, 1e-16), 1000), candidate(scaled(b, 1e-15), 5)])).toEqual([0, 1]);
});

test('a candidate with a penalty must win by that much', () => {
  const against = (factor) => sharesOf([candidate(a), candidate(scaled(a, factor), 10, 2)]);
  expect([against(0.6), against(0.4)]).toEqual([
    [1, 0],
    [0, 1],
  ]);
});

test('at a high power, one large error loses', () => {
  const candidates = [candidate(a), candidate(scaled(a, 0.5).with(7, 12))];
  expect([2, 8].map((power) => sharesOf(candidates, { blends: false, power }))).toEqual([
    [0, 1],
    [1, 0],
  ]);
});

test('the best of many equal candidates looks better than it is, but not on rows that did not choose it', () => {
  const sizes = times(40, () => {
    const candidates = times(30, () => candidate(normals(random, 20)));
    const { shares, sharesWithout } = hear(candidates, { blends: false });
    const unseen = candidates[0].errors.map((_, at) => candidates[sharesWithout(at).indexOf(1)].errors[at]);
    return [candidates[shares.indexOf(1)].errors, unseen].map((errors) => norm(errors) / Math.sqrt(20));
  });
  const [flattered, fair] = [0, 1].map((at) => sizes.reduce((all, own) => all + own[at] / sizes.length, 0));
  expect(flattered).toBeLessThan(0.75);
  expect(fair).toBeGreaterThan(0.9);
});

test('a large member leaves a blend that ties without it', () => {
  const noise = normals(random, 200);
  const errors = times(3, () => addScaled(noise, 0.27, normals(random, 200)));
  const shares = sharesOf(errors.map((own, at) => candidate(scaled(own, 1 / norm(own)), at < 2 ? 10 : 1e4)));
  expect(shares.map((share) => share > 0)).toEqual([true, true, false]);
});

test('only a candidate that more rows could show to be clearly better still contends', () => {
  const [leader, other] = [a, b].map((errors) => errors.subarray(0, 30));
  const level = scaled(other, (1.02 * norm(leader)) / norm(other));
  const candidates = [leader, level, scaled(leader, 1.01), scaled(other, 5)].map((errors) => candidate(errors));
  expect(hear(candidates).contends).toEqual([true, true, false, false]);
});

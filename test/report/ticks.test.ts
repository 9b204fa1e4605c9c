import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kindOf } from '../../src/report/axes.ts';
import { scaleOver, shareOf } from '../../src/report/chart/scale.ts';
import { ticksAcross, ticksUp } from '../../src/report/chart/ticks.ts';

const labels = (ends, kind) => ticksAcross(scaleOver('', [ends], kind), 400, 40, 16).map(({ text }) => text);

test('ticks are whole, round and in the notation of the column', () => {
  expect(labels([9_999_910, 10_000_090])).toEqual(['9,999,950', '10,000,000', '10,000,050']);
  expect(labels([10, 1e5], 'log')).toEqual(['10', '100', '1000', '10,000', '100,000']);
  expect(labels([-1e9, -1e3], 'log')).toEqual(['−1e9', '−1e8', '−1e7', '−1e6', '−1e5', '−1e4', '−1e3']);
  expect(labels([45_292, 45_690], 'date')).toEqual(['2024-01', '2024-04', '2024-07', '2024-10', '2025-01']);
  expect(labels([0.26, 0.52], 'date')).toEqual(['07:00', '08:00', '09:00', '10:00', '11:00', '12:00']);
});

test('at any size and offset, there are two ticks or more, and each says its own value', () => {
  const [power, digits] = [fc.integer({ min: -200, max: 200 }), fc.integer({ min: -999, max: 999 })];
  fc.assert(
    fc.property(
      power,
      digits,
      fc.integer({ min: -9, max: 6 }),
      fc.constantFrom('linear', 'log'),
      (power, first, spread, kind) => {
        const low = first * 10 ** power;
        const scale = scaleOver('', [[low, low + 1.7 * 10 ** (power + spread)]], kind);
        const ticks = ticksUp(scale, 150);
        expect(ticks.length).toBeGreaterThan(1);
        for (const { share, text } of ticks)
          expect(shareOf(scale, Number(text.replaceAll(',', '').replaceAll('−', '-')))).toBeCloseTo(share, 3);
      },
    ),
    { numRuns: 500 },
  );
});

test('an axis is logarithmic where the model or the rows spread a column over decades', () => {
  const column = { name: 'f', min: 1, max: 1e4 };
  expect(kindOf({ ...column, transform: { origin: 0, unit: 1, power: 0 } })).toBe('log');
  expect(kindOf(column, [1, 10, 100, 1000, 1e4])).toBe('log');
  expect(kindOf({ ...column, transform: { origin: -500, unit: 1, power: 0 } }, [1, 5000, 1e4])).toBe('linear');
});

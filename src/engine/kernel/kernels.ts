/** Kernel units in float64: their values for training and prediction, and the sums behind the evidence's slopes. */
import { derivative } from '../../core/derivative.ts';
import { div, mul, sub, variable } from '../../core/formula.ts';
import { kernelFactor, type ProfileName, profiles, scaledDistance } from '../../network/profiles.ts';
import {
  bitAnd,
  hold,
  interleaved,
  type Kernel,
  kernel,
  loadInt,
  loop,
  plus,
  times,
  type Value,
} from '../../wasm/code.ts';
import { emitter } from '../../wasm/formulas.ts';
import { VECTOR_BYTES, f64 as v } from '../../wasm/lanes.ts';
import { programs } from '../../wasm/program.ts';

/** Lists of points are read this many at a time, so they must be padded to it. */
export const POINTS_AT_ONCE = 8;
const STEP = POINTS_AT_ONCE * v.bytes;
/** A record for each input: where its values lie for the points of A and of B, its steepness, and its share. */
export const RECORD_CELLS = 3;

const [a, b, steepness, share] = ['a', 'b', 'steepness', 'share'].map(variable);

/** C[i][k] = the unit at point i of A, seen from point k of B. With a `skew` of 1, only the upper triangle. */
export const unitsKernel = (profile: ProfileName): Kernel =>
  kernel(
    { records: 'i32', end: 'i32', c: 'i32', cStep: 'i32', rows: 'i32', skew: 'i32', bytes: 'i32' },
    ({ records, end, c, cStep, rows, skew, bytes }) => {
      const factor = kernelFactor(profiles[profile](scaledDistance(a, b, steepness)), share);
      loop(0, rows, 1, (row) => {
        const [line, own] = [hold(plus(c, times(row, cStep))), hold(times(row, v.bytes))];
        const from = hold(bitAnd(times(own, skew), -STEP));
        loop(from, bytes, VECTOR_BYTES, (at) => v.store(line, at, v.constant(1)));
        loop(records, end, RECORD_CELLS * v.bytes, (record) => {
          const others = hold(loadInt(record, 4));
          const fixed = {
            a: hold(v.loadSplat(loadInt(record), own)),
            steepness: hold(v.loadSplat(record, v.bytes)),
            share: hold(v.loadSplat(record, 2 * v.bytes)),
          };
          loop(from, bytes, STEP, (at) => {
            const [source, target] = [hold(plus(others, at)), hold(plus(line, at))];
            interleaved(STEP / VECTOR_BYTES, (copy) => {
              const offset = copy * VECTOR_BYTES;
              const value = emitter(v, { ...fixed, b: v.load(source, offset) })(factor);
              v.store(target, offset, v.mul(v.load(target, offset), value));
            });
          });
        });
      });
    },
  );

/** How many vectors `slopes` multiplies the slopes along an input by, and how many sums it gives for each point. */
export const [SLOPE_VECTORS, SLOPE_SUMS] = [4, 7];

/**
 * For one input, with S and D the derivatives of the whole matrix K in its share and in the distance along it, adds
 * for each point i the sums over k of W·S, W·D, S·v₀, and D·v for each vector v. S is symmetric and D is
 * antisymmetric, so only the upper triangle of K is read, and it must be 0 just below. `work` is room for two rows.
 */
const slopesKernel = (profile: ProfileName): Kernel =>
  kernel(
    { record: 'i32', k: 'i32', w: 'i32', vectors: 'i32', work: 'i32', step: 'i32', rows: 'i32', sums: 'i32' },
    ({ record, k, w, vectors, work, step, rows, sums }) => {
      const fall = profiles[profile](variable('distance'));
      const scale = div(variable('unit'), kernelFactor(fall, share));
      const slopes = [mul(scale, sub(fall, 1)), mul(scale, mul(share, derivative(fall, 'distance')))];
      const [values, bytes] = [hold(loadInt(record)), hold(times(rows, v.bytes))];
      const [steep, ownShare] = [1, 2].map((cell) => hold(v.loadSplat(record, cell * v.bytes)));
      const linesFrom = (first: Value, length: number) =>
        Array.from({ length }, (_, line) => hold(plus(first, times(step, line))));
      const [lines, starts, results] = [
        linesFrom(work, 2),
        linesFrom(vectors, SLOPE_VECTORS),
        linesFrom(sums, SLOPE_SUMS),
      ];
      loop(0, rows, 1, (row) => {
        const place = hold(times(row, v.bytes));
        const [own, from] = [hold(v.loadSplat(values, place)), hold(bitAnd(place, -STEP))];
        const [units, weights] = [k, w].map((matrix) => hold(plus(matrix, times(row, step))));
        loop(from, bytes, STEP, (at) =>
          interleaved(STEP / VECTOR_BYTES, (copy) => {
            const offset = copy * VECTOR_BYTES;
            const distance = v.mul(v.sub(own, v.load(plus(values, at), offset)), steep);
            const emit = emitter(v, {
              distance: hold(distance),
              share: ownShare,
              unit: v.load(plus(units, at), offset),
            });
            for (const [i, value] of slopes.map(emit).entries()) v.store(plus(lines[i], at), offset, value);
          }),
        );
        const totals = results.map(() => hold(v.constant(0)));
        const atRow = starts.map((start) => hold(v.loadSplat(start, place)));
        loop(from, bytes, VECTOR_BYTES, (at) => {
          const [byShare, byDistance, weight, ...each] = [...lines, weights, ...starts].map((from) =>
            hold(v.load(from, at)),
          );
          const backwards = hold(v.sub(v.constant(0), byDistance));
          // Each entry counts for its row, and its mirror image for its column.
          const terms = [
            [weight, byShare, weight, byShare],
            [weight, byDistance, weight, backwards],
            [each[0], byShare, atRow[0], byShare],
            ...each.map((it, vector) => [it, byDistance, atRow[vector], backwards]),
          ];
          for (const [i, [left, right, ...mirrored]] of terms.entries()) {
            totals[i].set(v.mulAdd(left, right, totals[i]));
            v.store(results[i], at, v.mulAdd(mirrored[0], mirrored[1], v.load(results[i], at)));
          }
        });
        for (const [i, total] of totals.entries()) {
          const whole = v.add(v.add(total, v.splat(v.lane(total, 1))), v.loadSplat(results[i], place));
          v.storeLane(results[i], place, whole, 0);
        }
      });
    },
  );

export const unitsProgram = programs((profile: ProfileName) => ({ run: unitsKernel(profile) }));
export const slopesProgram = programs((profile: ProfileName) => ({ run: slopesKernel(profile) }));

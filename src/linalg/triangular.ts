/** Kernels for an upper triangular U with padded rows. Below its diagonal lie leftovers. */
import {
  call,
  hold,
  type Int,
  type Kernel,
  kernel,
  loop,
  minus,
  plus,
  smaller,
  times,
  type Value,
} from '../wasm/code.ts';
import { VECTOR_BYTES, f64 as v } from '../wasm/lanes.ts';
import { programs } from '../wasm/program.ts';
import { multiplyKernel, PANEL } from './kernels.ts';

interface Rows {
  readonly at: Int;
  readonly step: Int;
}
const cell = ({ at, step }: Rows, row: Int, column: Int) => plus(plus(at, times(row, step)), times(column, v.bytes));
const scalar = (value: number) => v.lane(v.constant(value), 0);

/** So many rows are updated together, which keeps a large matrix's operands in the cache. */
const BLOCK = 96;

/**
 * Forward substitution with Uᵀ on the rows of `target`, in blocks and then panels of rows. The factorisation is the
 * same recurrence with U as its own target. `span` gives the first column that rows from `row` on need from the panel
 * at `source` and those before it, and how many.
 */
function substitute(
  multiply: Kernel,
  [upper, target, size]: [Rows, Rows, Int],
  span: (row: Int, source: Int) => [from: Int, count: Int],
  pivot: (diagonal: Value) => Value,
): void {
  function eliminate([row, end]: Int[], [first, last]: Int[], [from, count]: Int[]): void {
    const [c, a, b] = [cell(target, row, from), cell(upper, first, row), cell(target, first, from)];
    const [rows, depth] = [minus(end, row), minus(last, first)];
    call(multiply, c, target.step, a, v.bytes, upper.step, b, target.step, rows, depth, count, scalar(-1), scalar(1));
  }
  loop(0, size, BLOCK, (block) => {
    const blockEnd = hold(smaller(plus(block, BLOCK), size));
    loop(0, block, BLOCK, (first) =>
      eliminate([block, blockEnd], [first, plus(first, BLOCK)], span(block, plus(first, BLOCK - PANEL))),
    );
    loop(block, blockEnd, PANEL, (panel) => {
      const [from, count] = span(panel, panel).map(hold);
      const end = hold(smaller(plus(panel, PANEL), size));
      eliminate([panel, end], [block, panel], [from, count]);
      loop(panel, end, 1, (row) => {
        eliminate([row, plus(row, 1)], [panel, row], [from, count]);
        const factor = hold(v.div(v.constant(1), pivot(v.loadSplat(cell(upper, row, row)))));
        const start = hold(cell(target, row, from));
        loop(start, plus(start, times(count, v.bytes)), VECTOR_BYTES, (at) =>
          v.store(at, 0, v.mul(v.load(at), factor)),
        );
      });
    });
  });
}

/** Replaces x by (UᵀU)⁻¹x, two rows at a time, so `size` is even. */
const solve = () =>
  kernel({ at: 'i32', step: 'i32', size: 'i32', x: 'i32' }, ({ at, step, size, x }) => {
    const end = hold(times(size, v.bytes));
    function pair(row: Int) {
      const [first, own] = [hold(cell({ at, step }, row, 0)), hold(times(row, v.bytes))];
      const second = hold(plus(first, step));
      const entry = (line: Int, column: number) => v.loadSplat(plus(line, own), column * v.bytes);
      return {
        rows: [first, second],
        diagonal: [entry(first, 0), entry(second, 1)],
        corner: entry(first, 1),
        given: [entry(x, 0), entry(x, 1)],
        eachLater: (body: (offset: Value) => void) => loop(plus(own, VECTOR_BYTES), end, VECTOR_BYTES, body),
        put: (values: Value[]) => values.map((value, i) => v.storeLane(plus(x, own), i * v.bytes, value, 0)),
      };
    }
    loop(0, size, 2, (row) => {
      const { rows, diagonal, corner, given, eachLater, put } = pair(row);
      const a = hold(v.div(given[0], diagonal[0]));
      const b = hold(v.div(v.sub(given[1], v.mul(a, corner)), diagonal[1]));
      put([a, b]);
      eachLater((offset) => {
        const change = v.mulAdd(a, v.load(rows[0], offset), v.mul(b, v.load(rows[1], offset)));
        v.store(x, offset, v.sub(v.load(x, offset), change));
      });
    });
    loop(0, size, 2, (done) => {
      const { rows, diagonal, corner, given, eachLater, put } = pair(minus(minus(size, 2), done));
      const sums = rows.map(() => hold(v.constant(0)));
      eachLater((offset) => {
        for (const [i, sum] of sums.entries()) sum.set(v.mulAdd(v.load(rows[i], offset), v.load(x, offset), sum));
      });
      const left = sums.map((sum, i) => v.sub(given[i], v.add(sum, v.splat(v.lane(sum, 1)))));
      const b = hold(v.div(left[1], diagonal[1]));
      put([hold(v.div(v.sub(left[0], v.mul(b, corner)), diagonal[0])), b]);
    });
  });

export const triangularProgram = programs<void, 'factor' | 'whiten' | 'solve'>(() => {
  const multiply = multiplyKernel();
  return {
    /** A matrix that is not positive definite leaves a diagonal that is not all positive. */
    factor: kernel({ at: 'i32', step: 'i32', size: 'i32' }, ({ size, ...upper }) =>
      substitute(multiply, [upper, upper, size], (row) => [row, minus(size, row)], v.sqrt),
    ),
    /** Replaces B by U⁻ᵀB. With a `growth` of 1, each panel has its own columns too, which suits the identity. */
    whiten: kernel(
      { at: 'i32', step: 'i32', size: 'i32', b: 'i32', bStep: 'i32', columns: 'i32', growth: 'i32' },
      ({ size, b, bStep, columns, growth, ...upper }) =>
        substitute(
          multiply,
          [upper, { at: b, step: bStep }, size],
          (_, source) => [0, plus(columns, times(growth, source))],
          (diagonal) => diagonal,
        ),
    ),
    solve: solve(),
  };
});

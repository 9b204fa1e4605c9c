/** Kernel and polynomial units, laid out for a block of rows or for one. */
import { largest, roundUp } from '../../core/arrays.ts';
import type { KernelStage, ProductStage } from '../../network/stages.ts';
import { advance, hold, type Kernel, kernel, loadInt, loop, plus } from '../../wasm/code.ts';
import { VECTOR_BYTES, f64 as v } from '../../wasm/lanes.ts';
import { programs } from '../../wasm/program.ts';
import { POINTS_AT_ONCE, RECORD_CELLS } from '../kernel/kernels.ts';
import type { Layout, Span } from './layout.ts';

/** Where a stage's first input and first output lie, and how far apart their values are. */
export interface Site {
  readonly inputs: number;
  readonly outputs: number;
  readonly strip: number;
}

/** The records of `unitsKernel`. Its vectors run over the rows of a block, or over the centres for one row. */
export function planKernelUnits(layout: Layout, stage: KernelStage, { inputs, strip }: Site): Span {
  const lists = stage.inputs.map(({ centres }) =>
    layout.table(roundUp(centres.length, POINTS_AT_ONCE), (numbers) => numbers.set(centres)),
  );
  return layout.table(RECORD_CELLS * lists.length, (numbers, integers) =>
    stage.inputs.forEach(({ at, steepness, share }, i) => {
      const addresses = [lists[i].at, inputs + at * strip];
      integers.set(strip === v.bytes ? addresses.reverse() : addresses, 2 * RECORD_CELLS * i);
      numbers.set([steepness, share], RECORD_CELLS * i + 1);
    }),
  );
}

/** The addresses of each term's factors, made up to one length with ones. */
export function planProducts(layout: Layout, { terms }: ProductStage, { inputs, strip }: Site) {
  const degree = roundUp(largest(terms.map(({ length }) => length)), 2);
  const ones = layout.table(roundUp(strip, VECTOR_BYTES) / v.bytes, (numbers) => numbers.fill(1));
  const span = layout.table((terms.length * degree) / 2, (_, integers) => {
    integers.fill(ones.at);
    for (const [term, factors] of terms.entries())
      integers.set(
        factors.map((at) => inputs + at * strip),
        term * degree,
      );
  });
  return { ...span, termBytes: 4 * degree };
}

/** For one row a vector spills into the next term's place, which that term then overwrites. */
export const productKernel = (): Kernel =>
  kernel(
    { at: 'i32', end: 'i32', termBytes: 'i32', outputs: 'i32', strip: 'i32', bytes: 'i32' },
    ({ at, end, termBytes, outputs, strip, bytes }) =>
      loop(at, end, termBytes, (term) => {
        loop(0, bytes, VECTOR_BYTES, (lane) => {
          const product = hold(v.constant(1));
          loop(term, plus(term, termBytes), 4, (factor) => product.set(v.mul(product, v.load(loadInt(factor), lane))));
          v.store(outputs, lane, product);
        });
        advance(outputs, strip);
      }),
  );

export const productProgram = programs<void, 'run'>(() => ({ run: productKernel() }));

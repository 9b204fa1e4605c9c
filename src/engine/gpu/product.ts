/** The one matrix product, tiled in workgroup memory. Its operands are code, so no image is ever unfolded in memory. */
import { roundUp } from '../../core/arrays.ts';
import type { Kernel } from './kernel.ts';
import { tiling } from './tiling.ts';

/** A length that is fixed, or that grows with the rows of the block. */
export type Extent = number | { readonly perRow: number };

export interface Operand {
  /** The body of a function that returns the entry at `m` (left) or `n` (right), and `k`. */
  readonly entry: string;
  /** Whether entries that are neighbours in `k` are so in memory. Neighbouring threads then read along `k`. */
  readonly alongDepth: boolean;
}

export interface Product {
  readonly height: Extent;
  readonly width: number;
  readonly depth: Extent;
  readonly left: Operand;
  readonly right: Operand;
  /** Takes the `sum` at `m` and `n`, over one `slice` of the depth. */
  readonly store: string;
}

const lengthOf = (extent: Extent, rows: number) => (typeof extent === 'number' ? extent : extent.perRow * rows);
const codeOf = (extent: Extent) => (typeof extent === 'number' ? `${extent}u` : `block.rows * ${extent.perRow}`);
const each = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

/** It is tiled for blocks of `usualRows`, and works for any. */
export function product(
  { height, width, depth, left, right, store }: Product,
  usualRows: number,
  slices = 1,
): Omit<Kernel, 'writes'> {
  const sliceDepth = Math.ceil(lengthOf(depth, usualRows) / slices);
  const { tall, wide, deep, rows, columns, lanes } = tiling(lengthOf(height, usualRows), width, sliceDepth, slices);
  const [down, across] = [tall / rows, wide / columns];
  const [threads, tilesAcross, span] = [down * across * lanes, Math.ceil(width / wide), roundUp(sliceDepth, deep)];
  const eachSum = (line: (r: number, c: number) => string) => each(rows, (r) => each(columns, (c) => line(r, c)));

  /** An operand's tile goes through registers, so that the next is on its way while this one is multiplied. */
  function staging(name: string, { alongDepth }: Operand, side: number, first: string, limit: string, base: number) {
    const eachEntry = (line: (held: string, at: string, k: string) => string) =>
      each(Math.ceil((side * deep) / threads), (i) => {
        const run = alongDepth ? deep : side;
        const [along, over] =
          run <= threads
            ? [`(thread % ${run})`, `(thread / ${run} + ${(i * threads) / run})`]
            : [`(thread + ${(i * threads) % run})`, `${Math.floor((i * threads) / run)}u`];
        return alongDepth ? line(`${name}${i}`, over, along) : line(`${name}${i}`, along, over);
      });
    const inTile = side * deep < threads ? `thread < ${side * deep}` : 'true';
    // The lines are one longer than they need be, which spreads a column over the memory banks.
    const entry = (at: string, k: string) => `tile[${base} + ${k} * ${side + 1} + ${at}]`;
    return {
      entry,
      declare: eachEntry((held) => `var ${held} = 0.0;`),
      fetch: eachEntry(
        (held, at, k) => `${held} = 0.0;
          if (${inTile} && ${first} + ${at} < ${limit} && start + ${k} < end) { ${held} = ${name}(${first} + ${at}, start + ${k}); }`,
      ),
      share: `if (${inTile}) { ${eachEntry((held, at, k) => `${entry(at, k)} = ${held};`)} }`,
    };
  }
  const a = staging('left', left, tall, 'firstRow', codeOf(height), 0);
  const b = staging('right', right, wide, 'firstColumn', `${width}`, deep * (tall + 1));
  return {
    threads,
    groups: (blockRows) => Math.ceil(lengthOf(height, blockRows) / tall) * tilesAcross * slices,
    declarations: `
      var<workgroup> tile: array<f32, ${Math.max(deep * (tall + wide + 2), lanes * tall * wide)}>;
      fn left(m: u32, k: u32) -> f32 { ${left.entry} }
      fn right(n: u32, k: u32) -> f32 { ${right.entry} }`,
    body: `
      let firstColumn = group % ${tilesAcross} * ${wide};
      let slice = group / ${tilesAcross} % ${slices};
      let firstRow = group / ${tilesAcross * slices} * ${tall};
      let column = thread % ${across};
      let row = thread / ${across} % ${down};
      let lane = thread / ${across * down};
      let end = min(${codeOf(depth)}, (slice + 1) * ${span});
      ${eachSum((r, c) => `var sum${r}${c} = 0.0;`)}
      ${a.declare} ${b.declare}
      for (var start = slice * ${span}; start < end + ${deep}; start += ${deep}) {
        ${a.fetch} ${b.fetch}
        if (start > slice * ${span}) {
          for (var turn = 0u; turn < ${deep / lanes}; turn++) {
            let k = turn * ${lanes} + lane;
            ${each(rows, (r) => `let a${r} = ${a.entry(`row + ${r * down}`, 'k')};`)}
            ${each(columns, (c) => `let b${c} = ${b.entry(`column + ${c * across}`, 'k')};`)}
            ${eachSum((r, c) => `sum${r}${c} += a${r} * b${c};`)}
          }
          workgroupBarrier();
        }
        if (start >= end) { break; }
        ${a.share} ${b.share}
        workgroupBarrier();
      }
      ${eachSum((r, c) => `tile[(lane * ${tall} + row + ${r * down}) * ${wide} + column + ${c * across}] = sum${r}${c};`)}
      workgroupBarrier();
      for (var place = thread; place < ${tall * wide}; place += ${threads}) {
        let m = firstRow + place / ${wide};
        let n = firstColumn + place % ${wide};
        var sum = 0.0;
        for (var part = 0u; part < ${lanes}; part++) { sum += tile[part * ${tall * wide} + place]; }
        if (m < ${codeOf(height)} && n < ${width}) { ${store} }
      }`,
  };
}

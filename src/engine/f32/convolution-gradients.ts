/** Two ways to take one row back through a convolution. */
import { blocks, hold, type Int, loadInt, loop, plus, times, type Value } from '../../wasm/code.ts';
import { VECTOR_BYTES, f32 as v } from '../../wasm/lanes.ts';
import { emptyTile, productTile, storeTile, TILE_ROWS, tileVectors } from '../../wasm/tile.ts';
import { compress, eachEntry, listSums, listVectors } from './lists.ts';
import { addTo } from './partials.ts';
import { corner } from './pooling.ts';
import { eachBlock } from './products.ts';
import type { Tensor } from './tensor.ts';

interface Geometry {
  readonly maps: number;
  readonly size: number;
  /** The numbers in one line of a patch. */
  readonly lineTaps: number;
  /** The offset in the input of each vector of a patch. */
  readonly patch: readonly number[];
  readonly mapBytes: number;
  readonly weights: number;
  readonly winners: number;
  readonly input: Tensor;
  readonly output: Tensor;
}

/** The row's input, its offset in the output, the sums for the weights and for the input, and room for a list. */
type Addresses = Readonly<Record<'pixels' | 'start' | 'partial' | 'image' | 'list', Value>>;

/** Only a window's winner has a gradient, and after ReLU only if it is positive, so most places are skipped. */
export function gradientsByLists(geometry: Geometry, { pixels, start, partial, image, list }: Addresses): void {
  const { maps, patch, mapBytes, weights, winners, input, output } = geometry;
  const chunk = Math.ceil(patch.length / Math.ceil(patch.length / listVectors()));
  const places = { plane: output.deltas, step: output.pixelBytes, count: output.bytes / output.pixelBytes };
  loop(0, maps, 1, (map) => {
    compress(list, { ...places, at: plus(start, times(map, v.bytes)) }, (_, at, offset) =>
      loadInt(at, winners + offset),
    );
    const own = hold(times(map, mapBytes));
    const target = hold(plus(partial, own));
    for (let first = 0; first < patch.length; first += chunk)
      for (const [i, sum] of listSums(list, pixels, 1, patch.slice(first, first + chunk)).entries())
        addTo(target, (first + i) * VECTOR_BYTES, sum);
    if (!input.learns) return;
    eachEntry(list, (place, delta) => {
      const at = hold(plus(image, place));
      for (const [i, offset] of patch.entries())
        v.store(at, offset, v.mulAdd(delta, v.load(own, weights + i * VECTOR_BYTES), v.load(at, offset)));
    });
  });
}

/** Where every place has a gradient. */
export function gradientsByTiles(geometry: Geometry, { pixels, start, partial, image }: Addresses): void {
  const { maps, size, lineTaps, mapBytes, weights, input, output } = geometry;
  const { height, width } = output.shape;
  const deltas = hold(plus(start, output.deltas + output.origin));
  /** Covers a patch in pieces that make whole tiles with so many rows. Gives their offsets in an image and in a map. */
  const eachPiece = (rows: number, body: (inImage: Int, inMap: Int, vectors: number) => void) =>
    loop(0, size, 1, (line) =>
      eachBlock(lineTaps, rows > 2 ? tileVectors() : 4, (offset, { length }) =>
        body(
          hold(plus(times(line, input.lineBytes), offset)),
          hold(plus(times(line, mapBytes / size), offset)),
          length,
        ),
      ),
    );

  blocks(maps, TILE_ROWS, (map, rows) =>
    eachPiece(rows, (inImage, inMap, vectors) => {
      const sums = emptyTile(v, rows, vectors);
      loop(0, height, 1, (y) => {
        const at = plus(plus(deltas, corner(output, 1, y, 0)), times(map, v.bytes));
        const a = { at, rowStep: v.bytes, depthStep: output.pixelBytes };
        const b = { at: plus(plus(pixels, corner(input, 1, y, 0)), inImage), depthStep: input.pixelBytes };
        productTile(v, { rows, vectors, depth: width, a, b }, sums);
      });
      storeTile(v, sums, { at: plus(plus(partial, times(map, mapBytes)), inMap), rowStep: mapBytes }, v.add);
    }),
  );
  if (!input.learns) return;
  blocks(height, TILE_ROWS, (y, rows) =>
    loop(0, width, 1, (x) =>
      eachPiece(rows, (inImage, inMap, vectors) => {
        const a = { at: plus(deltas, corner(output, 1, y, x)), rowStep: output.lineBytes, depthStep: v.bytes };
        const sums = productTile(v, {
          rows,
          vectors,
          depth: maps,
          a,
          b: { at: plus(inMap, weights), depthStep: mapBytes },
        });
        storeTile(v, sums, { at: plus(plus(image, corner(input, 1, y, x)), inImage), rowStep: input.lineBytes }, v.add);
      }),
    ),
  );
}

/** A convolution, with the max pool that follows it, if any. */
import { roundUp } from '../../core/arrays.ts';
import type { ConvolutionLayer, PlacedLayer } from '../../network/network.ts';
import { blocks, hold, type Int, loop, plus, times, type Value } from '../../wasm/code.ts';
import { VECTOR_BYTES, f32 as v } from '../../wasm/lanes.ts';
import { emptyTile, productTile, tileVectors } from '../../wasm/tile.ts';
import { gradientsByLists, gradientsByTiles } from './convolution-gradients.ts';
import { compress, eachEntry, listBytes } from './lists.ts';
import { addTo, inFirstShare, planPartials } from './partials.ts';
import { corner, eachChannels, planMaxima, windowOffsets } from './pooling.ts';
import { eachBlock, transposeRows } from './products.ts';
import { planWeights, type Site, type Stage } from './stage.ts';
import { clear, eachRow, passBack, rowOffset, type Tensor, vectorsIn } from './tensor.ts';

export function convolutionStage(
  site: Site,
  placed: PlacedLayer<ConvolutionLayer>,
  poolSize: number,
  input: Tensor,
  output: Tensor,
): Stage {
  const { maps, size, activation } = placed.layer;
  // A map's weights lie as the patch that it reads does: `size` lines, each made up to whole vectors.
  const lineTaps = size * input.shape.channels;
  const lineVectors = vectorsIn(lineTaps);
  const patch = windowOffsets({ lineBytes: input.lineBytes, pixelBytes: VECTOR_BYTES }, size, lineVectors);
  const mapBytes = patch.length * VECTOR_BYTES;
  const paddedMaps = roundUp(maps, v.width);
  const biases = paddedMaps * mapBytes;
  const offsetOf = (map: number, i: number) =>
    i === placed.fanIn
      ? biases + map * v.bytes
      : map * mapBytes + Math.floor(i / lineTaps) * lineVectors * VECTOR_BYTES + (i % lineTaps) * v.bytes;
  const weights = planWeights(site, { placed, bytes: biases + paddedMaps * v.bytes, hasHoles: true, offsetOf });
  const partials = planPartials(site, weights);
  // The forward pass has a map in each lane, so it reads a copy that lies tap by tap.
  const tapBytes = paddedMaps * v.bytes;
  const taps = { at: site.plan.reserve(patch.length * v.width, tapBytes), rowStep: tapBytes };
  const tapLineBytes = lineVectors * v.width * tapBytes;
  const maxima = planMaxima(site, input, output, poolSize);

  // The sums of one row, as wide as the padded input. What scattering writes before the first of them is never read.
  const sums = { pixelBytes: tapBytes, lineBytes: (input.lineBytes / input.pixelBytes) * tapBytes };
  const [inputPixels, outputPixels] = [input.bytes / input.pixelBytes, output.bytes / output.pixelBytes];
  const margin = (size - 1) * (sums.lineBytes + sums.pixelBytes);
  const listRoom = roundUp(listBytes(Math.max(inputPixels, outputPixels)), 64);
  site.needScratch(listRoom + Math.max(margin + inputPixels * tapBytes, input.rowBytes));

  /** Each tile is a square of neighbouring places. */
  function sumByTiles(pixels: Value, image: Value): void {
    const tile = (y: Int, x: Int, height: number, width: number) =>
      eachBlock(maps, tileVectors(), (offset, offsets) => {
        const [rows, vectors] = [height * width, offsets.length];
        const totals = emptyTile(v, rows, vectors);
        loop(0, size, 1, (line) => {
          const at = plus(pixels, corner(input, 1, plus(y, line), x));
          const a = { at, rowStep: windowOffsets(input, height, width), depthStep: v.bytes };
          const b = { at: plus(plus(times(line, tapLineBytes), offset), taps.at), depthStep: tapBytes };
          productTile(v, { rows, vectors, depth: lineTaps, a, b }, totals);
        });
        const target = hold(plus(plus(image, corner(sums, 1, y, x)), offset));
        for (const [i, place] of windowOffsets(sums, height, width).entries())
          for (const [k, step] of offsets.entries()) v.store(target, margin + place + step, totals[i][k]);
      });
    blocks(output.shape.height * poolSize, 2, (y, height) =>
      blocks(output.shape.width * poolSize, 2, (x, width) => tile(y, x, height, width)),
    );
  }

  /** For a grey image that is mostly 0: each other pixel adds itself to the places that see it. */
  function sumByScattering(pixels: Value, image: Value, list: Value): void {
    clear(image, margin + inputPixels * tapBytes);
    compress(list, { at: pixels, step: v.bytes, count: inputPixels }, (pixel) => times(pixel, tapBytes));
    const tapOffsets = windowOffsets({ lineBytes: tapLineBytes, pixelBytes: tapBytes }, size);
    eachEntry(list, (pixel, value) => {
      const last = hold(plus(image, pixel));
      for (const [i, place] of windowOffsets(sums, size).entries())
        eachChannels(maps, (offset) => {
          const target = plus(offset, margin - place);
          v.store(last, target, v.mulAdd(value, v.load(offset, taps.at + tapOffsets[i]), v.load(last, target)));
        });
    });
  }

  const geometry = {
    maps,
    size,
    lineTaps,
    patch,
    mapBytes,
    weights: weights.at,
    winners: maxima.winners,
    input,
    output,
  };
  const addGradients = poolSize > 1 || output.sparse ? gradientsByLists : gradientsByTiles;

  return {
    output,
    weights,
    gradient: partials.gradient,
    refresh: (share) =>
      inFirstShare(share, () =>
        transposeRows({ at: weights.at, rowStep: mapBytes }, taps, 0, paddedMaps, patch.length * v.width),
      ),
    forward: (rows) =>
      eachRow(rows, (row) => {
        const [pixels, image] = [hold(plus(rowOffset(input, row), input.values)), hold(plus(rows.scratch, listRoom))];
        if (input.sparse && input.shape.channels === 1) sumByScattering(pixels, image, rows.scratch);
        else sumByTiles(pixels, image);
        maxima.pool(row, { ...sums, at: plus(image, margin) }, activation, weights.at + biases);
      }),
    backward: (rows) =>
      partials.eachRow(rows, (row, partial) => {
        const [list, image] = [rows.scratch, hold(plus(rows.scratch, listRoom))];
        const [pixels, start] = [hold(plus(rowOffset(input, row), input.values)), rowOffset(output, row)];
        eachChannels(maps, (offset) => {
          const total = hold(v.constant(0));
          const first = hold(plus(start, offset));
          loop(first, plus(first, output.bytes), output.pixelBytes, (at) =>
            total.set(v.add(total, v.load(at, output.deltas))),
          );
          addTo(partial, plus(offset, biases), total);
        });
        const add = () => addGradients(geometry, { pixels, start, partial, image, list });
        if (input.learns) passBack(input, row, image, add);
        else add();
      }),
  };
}

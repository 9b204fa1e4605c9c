/** Max pooling and trainable average pooling. */
import type { ActivationName } from '../../network/activations.ts';
import type { AveragePoolLayer, PlacedLayer } from '../../network/network.ts';
import { hold, type Int, loadInt, loop, plus, storeInt, times, type Value } from '../../wasm/code.ts';
import { VECTOR_BYTES, f32 as v } from '../../wasm/lanes.ts';
import { integers } from '../../wasm/quads.ts';
import { addTo, planPartials } from './partials.ts';
import { planWeights, type Site, type Stage } from './stage.ts';
import { activate, eachRow, passBack, rowOffset, type Tensor, vectorsIn, writePixels } from './tensor.ts';

/** Where an image's pixels lie. */
export type Grid = Pick<Tensor, 'lineBytes' | 'pixelBytes'>;

/** The offset of the top left pixel of window (y, x). */
export const corner = (grid: Grid, size: number, y: Int, x: Int): Int =>
  plus(times(y, size * grid.lineBytes), times(x, size * grid.pixelBytes));

/** The offsets of a window's pixels from its corner, in rising order. */
export const windowOffsets = (grid: Grid, height: number, width = height): number[] =>
  Array.from(
    { length: height * width },
    (_, i) => Math.floor(i / width) * grid.lineBytes + (i % width) * grid.pixelBytes,
  );

/** Emits `body` for the offset of each vector of a pixel's channels. */
export function eachChannels(channels: number, body: (offset: Int) => void): void {
  const bytes = vectorsIn(channels) * VECTOR_BYTES;
  if (channels > 16) loop(0, bytes, VECTOR_BYTES, body);
  else for (let offset = 0; offset < bytes; offset += VECTOR_BYTES) body(offset);
}

/** The code for a larger window would be too long to compile, as for one that covers a whole image. */
const MOST_UNROLLED_SIZE = 4;

/** Emits `body` for each pixel of a square window, line by line. */
function eachOfWindow(size: number, body: (down: Int, across: Int) => void): void {
  if (size > MOST_UNROLLED_SIZE) loop(0, size, 1, (down) => loop(0, size, 1, (across) => body(down, across)));
  else for (let i = 0; i < size * size; i++) body(Math.floor(i / size), i % size);
}

/** Max pooling that records, for each output, where in `input` its maximum lies. The records are laid out like the output. */
export function planMaxima(site: Site, input: Tensor, output: Tensor, size: number) {
  const winners = site.plan.reserve(site.capacity, output.rowBytes);
  /** `image` is the input itself or is made from it pixel for pixel. */
  function pool(row: Int, image: Grid & { at: Int }, activation: ActivationName, bias?: number): void {
    writePixels(output, row, (at, y, x) => {
      const window = hold(plus(image.at, corner(image, size, y, x)));
      const place = hold(integers.splat(corner(input, size, y, x)));
      eachChannels(output.shape.channels, (channels) => {
        const [best, winner] = [hold(v.load(window, channels)), hold(integers.constants(0))];
        eachOfWindow(size, (down, across) => {
          const offset = corner(input, 1, down, across);
          if (offset === 0) return;
          const value = hold(v.load(window, plus(channels, corner(image, 1, down, across))));
          const here = typeof offset === 'number' ? integers.constants(offset) : integers.splat(offset);
          // The offsets rise, so the last that wins is the largest.
          winner.set(integers.max(winner, v.and(v.greater(value, best), here)));
          best.set(v.max(best, value));
        });
        const target = hold(plus(at, channels));
        v.store(target, winners, integers.add(place, winner));
        activate(output, target, activation, bias === undefined ? best : v.add(best, v.load(channels, bias)));
      });
    });
  }
  return { winners, pool };
}

/** For a max pool that no convolution takes in. */
export function maxPoolStage(site: Site, size: number, input: Tensor, output: Tensor): Stage {
  const { winners, pool } = planMaxima(site, input, output, size);
  const { height, width } = output.shape;
  site.needScratch(input.rowBytes);
  return {
    output,
    forward: (rows) =>
      eachRow(rows, (row) => pool(row, { ...input, at: plus(rowOffset(input, row), input.values) }, 'linear')),
    backward(rows) {
      if (!input.learns) return;
      const route = (pixel: Value) =>
        loop(0, output.pixelBytes, v.bytes, (channel) => {
          const at = hold(plus(pixel, channel));
          storeInt(plus(plus(rows.scratch, channel), loadInt(at, winners)), 0, loadInt(at, output.deltas));
        });
      eachRow(rows, (row) =>
        passBack(input, row, rows.scratch, () => {
          const start = hold(plus(rowOffset(output, row), output.origin));
          loop(0, height, 1, (y) => loop(0, width, 1, (x) => route(hold(plus(start, corner(output, 1, y, x))))));
        }),
      );
    },
  };
}

export function averagePoolStage(
  site: Site,
  placed: PlacedLayer<AveragePoolLayer>,
  input: Tensor,
  output: Tensor,
): Stage {
  const { size, activation } = placed.layer;
  const { height, width, channels } = output.shape;
  const biases = vectorsIn(channels) * VECTOR_BYTES;
  const offsetOf = (unit: number, i: number) => i * biases + unit * v.bytes;
  const weights = planWeights(site, { placed, bytes: 2 * biases, hasHoles: true, offsetOf });
  const partials = planPartials(site, weights);
  const share = v.constant(1 / size ** 2);
  site.needScratch(input.rowBytes);

  function mean(row: Int, y: Int, x: Int, offset: Int): Value {
    const window = hold(plus(plus(rowOffset(input, row), corner(input, size, y, x)), offset));
    const total = hold(v.constant(0));
    eachOfWindow(size, (down, across) =>
      total.set(v.add(total, v.load(window, plus(corner(input, 1, down, across), input.values)))),
    );
    return v.mul(share, total);
  }
  function eachOfLine(row: Int, y: Int, body: (x: Value, delta: (offset: Int) => Value) => void): void {
    const line = hold(plus(rowOffset(output, row), corner(output, 1, y, 0)));
    loop(0, width, 1, (x) =>
      body(x, (offset) => v.load(plus(plus(line, corner(output, 1, 0, x)), offset), output.deltas + output.origin)),
    );
  }

  return {
    output,
    weights,
    gradient: partials.gradient,
    forward: (rows) =>
      eachRow(rows, (row) =>
        writePixels(output, row, (at, y, x) =>
          eachChannels(channels, (offset) => {
            const sums = v.mulAdd(
              mean(row, y, x, offset),
              v.load(offset, weights.at),
              v.load(offset, weights.at + biases),
            );
            activate(output, hold(plus(at, offset)), activation, sums);
          }),
        ),
      ),
    backward: (rows) =>
      partials.eachRow(rows, (row, partial) => {
        eachChannels(channels, (offset) => {
          const [gain, bias] = [hold(v.constant(0)), hold(v.constant(0))];
          loop(0, height, 1, (y) =>
            eachOfLine(row, y, (x, deltaAt) => {
              const delta = hold(deltaAt(offset));
              gain.set(v.mulAdd(delta, mean(row, y, x, offset), gain));
              bias.set(v.add(bias, delta));
            }),
          );
          addTo(partial, offset, gain);
          addTo(partial, plus(offset, biases), bias);
        });
        if (!input.learns) return;
        // In the order of memory, since a pixel's last vector runs into the next pixel, with zeros.
        const spread = (y: Value, line: Value) =>
          eachOfLine(row, y, (x, deltaAt) => {
            const at = hold(plus(plus(rows.scratch, line), corner(input, size, y, x)));
            for (const place of windowOffsets(input, 1, size))
              eachChannels(channels, (offset) =>
                v.store(at, plus(offset, place), v.mul(deltaAt(offset), v.mul(share, v.load(offset, weights.at)))),
              );
          });
        passBack(input, row, rows.scratch, () =>
          loop(0, height, 1, (y) => loop(0, size * input.lineBytes, input.lineBytes, (line) => spread(y, line))),
        );
      }),
  };
}

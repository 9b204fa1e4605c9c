/** The room that a tolerance leaves round the best model, from place to place. */

import { indices, joined } from '../../core/arrays.ts';
import { evenSample } from '../../core/scattered.ts';
import { encodeInputs } from '../../data/encode.ts';
import { type Encoding, features, outputWidth } from '../../data/encoding.ts';
import type { RawColumns } from '../../data/match.ts';
import { type Margin, unpackMargin } from '../../model/margin.ts';
import { packWeights } from '../../model/weights.ts';
import type { Bounds } from './bounds.ts';

/** For each set of points. */
const MOST_ANCHORS = 200;

/** The anchor nearest to each point. The anchors rise in their first feature, which limits the search. */
function nearestAnchors(anchors: Float64Array, x: ArrayLike<number>, width: number): Int32Array {
  const count = anchors.length / width;
  let found = 0;
  return new Int32Array(x.length / width).map((_, point) => {
    let least = Infinity;
    for (let step = -1, from = found; step <= 1; step += 2)
      for (let at = from; at >= 0 && at < count; at += step) {
        const ahead = step * (anchors[at * width] - x[point * width]);
        if (ahead > 0 && ahead * ahead >= least) break;
        let distance = 0;
        for (let i = 0; i < width; i++) distance += (anchors[at * width + i] - x[point * width + i]) ** 2;
        if (distance < least) [least, found] = [distance, at];
      }
    return found;
  });
}

/** Each anchor keeps the least room of the points that are nearest to it. */
export function marginOf(encoding: Encoding, sets: readonly Bounds[]): Margin | undefined {
  const [width, targets] = [features(encoding).length, outputWidth(encoding)];
  if (width === 0) return undefined;
  const points = sets.map(({ examples: { inputs, rows } }) => encodeInputs(encoding, inputs, rows));
  const chosen = points
    .flatMap((x) =>
      Array.from(evenSample(x.length / width, MOST_ANCHORS), (at) => x.slice(at * width, (at + 1) * width)),
    )
    .sort((a, b) => a[0] - b[0]);
  const anchors = joined(chosen).map(Math.fround);
  const rooms = new Float64Array(chosen.length * targets).fill(Infinity);
  for (const [set, { room }] of sets.entries())
    for (const [point, anchor] of nearestAnchors(anchors, points[set], width).entries())
      for (let j = 0; j < targets; j++)
        rooms[anchor * targets + j] = Math.min(rooms[anchor * targets + j], room[point * targets + j]);
  // Of anchors at one place, only one has been found.
  const kept = Array.from(indices(chosen.length)).filter((at) => rooms[at * targets] < Infinity);
  const packed = (values: Float64Array, size: number) =>
    packWeights(joined(kept.map((at) => values.subarray(at * size, (at + 1) * size))).map(Math.fround));
  return { size: kept.length, anchors: packed(anchors, width), rooms: packed(rooms, targets) };
}

/** Gives the room at some raw inputs, row by row. */
export function roomOf(encoding: Encoding, margin: Margin): (inputs: RawColumns, rows: number) => Float64Array {
  const [{ anchors, rooms }, targets] = [unpackMargin(margin, encoding), outputWidth(encoding)];
  return (inputs, rows) => {
    const nearest = nearestAnchors(anchors, encodeInputs(encoding, inputs, rows), anchors.length / margin.size);
    return new Float64Array(rows * targets).map(
      (_, at) => rooms[nearest[Math.floor(at / targets)] * targets + (at % targets)],
    );
  };
}

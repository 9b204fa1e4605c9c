/// <reference path="./d3-contour.d.ts" />
import { contours } from 'd3-contour';
import { type Mark, region } from './marks.ts';
import { type Scale, valueAt } from './scale.ts';

/** Where heights reach `least`. They stand at the middles of a square of cells that fills both scales, row by row. */
export function above(
  heights: Float64Array,
  least: number,
  x: Scale,
  y: Scale,
  colour: string,
  opacity?: number,
): Mark {
  const side = Math.sqrt(heights.length);
  const rings = contours().size([side, side]).contour(heights, least).coordinates.flat();
  const along = (scale: Scale, axis: number, ring: number[][]) =>
    ring.map((point) => valueAt(scale, point[axis] / side));
  return region(
    rings.map((ring) => [along(x, 0, ring), along(y, 1, ring)]),
    colour,
    opacity,
  );
}

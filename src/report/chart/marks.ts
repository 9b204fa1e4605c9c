/** What is drawn inside a chart's frame: a square that the page stretches, with strokes that keep their width. */
import { type Html, html } from '../page.ts';

export const SIDE = 1000;
type Values = ArrayLike<number>;
/** From a value to its coordinate. */
export type Place = (value: number) => number;
export type Mark = (x: Place, y: Place) => Html;

/** Far beyond the frame, where nothing shows, but finite. */
const bounded = (coordinate: number) => Math.round(10 * Math.max(-9 * SIDE, Math.min(10 * SIDE, coordinate))) / 10;

const pointsOf = (xs: Values, ys: Values, x: Place, y: Place) =>
  Array.from(xs, (value, at) => `${bounded(x(value))},${bounded(y(ys[at]))}`).filter((point) => !point.includes('NaN'));

export const curve =
  (xs: Values, ys: Values, colour: string, width = 2): Mark =>
  (x, y) =>
    html`<polyline points="${pointsOf(xs, ys, x, y).join(' ')}" stroke="${colour}" stroke-width="${width}"/>`;

export const band =
  (xs: Values, lows: Values, highs: Values, colour: string): Mark =>
  (x, y) => {
    const points = [...pointsOf(xs, lows, x, y), ...pointsOf(xs, highs, x, y).reverse()];
    return html`<polygon points="${points.join(' ')}" fill="${colour}" opacity=".25"/>`;
  };

/** A horizontal line across the frame. */
export const level =
  (value: number, colour: string): Mark =>
  (_, y) =>
    html`<path d="M0,${bounded(y(value))}H${SIDE}" stroke="${colour}" stroke-dasharray="5 3"/>`;

/** `edges` has one more entry than `heights`. */
export const bars =
  (edges: readonly number[], heights: readonly number[], colour: string): Mark =>
  (x, y) => {
    const outlines = heights.map(
      (height, at) =>
        `M${bounded(x(edges[at]) + 1)},${bounded(y(0))}V${bounded(y(height))}H${bounded(x(edges[at + 1]) - 1)}V${bounded(y(0))}`,
    );
    return html`<path d="${outlines.join('')}" fill="${colour}"/>`;
  };

/** Closed outlines, of which those inside others are holes. */
export const region =
  (rings: readonly (readonly [xs: Values, ys: Values])[], colour: string, opacity = 1): Mark =>
  (x, y) => {
    const outline = rings.map(
      ([xs, ys]) =>
        `M${pointsOf(
          xs,
          ys,
          (at) => Math.round(x(at)),
          (at) => Math.round(y(at)),
        ).join(' ')}Z`,
    );
    return html`<path d="${outline.join('')}" fill="${colour}" fill-rule="evenodd" opacity="${opacity}"/>`;
  };

const CELL = { width: 4, height: 7 };
const SHADES = 5;
const onFrame = (coordinate: number) => Math.round(Math.max(0, Math.min(SIDE, coordinate)));

/** For each shade, the dots of the cells that hold that many points. A point beyond the frame is put on its edge. */
function dotsOf(xs: Values, ys: Values, x: Place, y: Place): string[] {
  const cells = new Map<number, { dot: string; count: number }>();
  for (let at = 0; at < xs.length; at++) {
    const [across, down] = [onFrame(x(xs[at])), onFrame(y(ys[at]))];
    const key = SIDE * Math.floor(across / CELL.width) + Math.floor(down / CELL.height);
    const cell = cells.get(key);
    if (cell) cell.count++;
    else if (!Number.isNaN(key)) cells.set(key, { dot: `M${across},${down}h.1`, count: 1 });
  }
  const shades = new Array<string>(SHADES).fill('');
  for (const { dot, count } of cells.values())
    shades[Math.min(SHADES - 1, Math.ceil(Math.log(count) / Math.log(3)))] += dot;
  return shades;
}

/** A scatter plot of any number of rows. Those on one spot become one darker dot, so the file stays small. */
export const cloud =
  (xs: Values, ys: Values, colour: string, rows = xs.length): Mark =>
  (x, y) => {
    const [size, faintest] = rows > 10_000 ? [3.2, 0.4] : rows > 300 ? [4.5, 0.5] : [6, 0.7];
    const opacity = (shade: number) => (faintest + ((1 - faintest) * shade) / (SHADES - 1)).toFixed(2);
    const paths = dotsOf(xs, ys, x, y).map(
      (dots, shade) => dots && html`<path d="${dots}" opacity="${opacity(shade)}"/>`,
    );
    return html`<g class="dots" stroke="${colour}" stroke-width="${size}">${paths}</g>`;
  };

/** Rows that are singled out. */
export const rings =
  (xs: Values, ys: Values, colour: string): Mark =>
  (x, y) => {
    const dots = dotsOf(xs, ys, x, y).join('');
    return html`<g class="dots rings"><path d="${dots}" stroke="${colour}" stroke-width="9"/><path d="${dots}"
style="stroke: var(--paper)" stroke-width="5"/></g>`;
  };

/** Plots as files of their own, for the papers' experiments. Pages draw with chart/. */
import { type PlotOptions, plot, type Scale } from '@observablehq/plot';
import { DOMParser } from 'linkedom';
import { figure } from '../core/words.ts';
import { Html, html } from './page.ts';

const FONT_SIZE = 12;
const KEY_LINE = 18;
const MARGIN = 12;
const RAMP_STEPS = 36;
const COORDINATES = /^(d|c?[xy][12]?|width|height|transform)$/;

interface Key {
  readonly key: Html;
  readonly height: number;
}

const labelWidth = (text: string) => Math.ceil(0.62 * FONT_SIZE * text.length);

function ramp({ domain = [], apply }: Scale, label: string, width: number): Key {
  const [[low, high], left] = [[...domain], width - 70 - 4 * RAMP_STEPS];
  const steps = Array.from({ length: RAMP_STEPS }, (_, step) => {
    const fill = apply(low + ((high - low) * step) / (RAMP_STEPS - 1));
    return html`<rect x="${left + 4 * step}" y="2" width="4.5" height="10" fill="${fill}"/>`;
  });
  const key = html`<text x="${left - 6}" y="11" text-anchor="end">${label}:&#160; ${figure(low)}</text>${steps}
<text x="${width - 64}" y="11" text-anchor="start">${figure(high)}</text>`;
  return { key, height: KEY_LINE };
}

function swatches(scale: Scale, width: number): Key {
  let [x, y] = [0, 0];
  const entries = Array.from(scale.domain ?? [], (value) => {
    const length = 28 + labelWidth(String(value));
    if (x + length > width || y === 0) [x, y] = [0, y + KEY_LINE];
    x += length;
    return html`<g transform="translate(${x - length},${y - 7})"><rect y="-9" width="10" height="10" rx="2"
fill="${scale.apply(value)}"/><text x="14">${String(value)}</text></g>`;
  });
  return { key: html`<g text-anchor="start">${entries}</g>`, height: y };
}

/** Plot draws its legends in HTML, beside the picture. This one is part of it, above the frame. */
function keyOf(scale: Scale | undefined, { color }: PlotOptions, width: number): Key {
  if (!scale || !color?.legend) return { key: html``, height: 0 };
  return scale.type === 'ordinal' ? swatches(scale, width) : ramp(scale, color.label ?? '', width);
}

/** A hundredth of a pixel is precise enough, and halves the file. */
function roundCoordinates(picture: Element): void {
  for (const element of picture.querySelectorAll('*'))
    for (const { name, value } of [...element.attributes])
      if (COORDINATES.test(name)) element.setAttribute(name, value.replace(/(\.\d\d)\d+/g, '$1'));
}

interface Drawing {
  readonly width: number;
  readonly height: number;
  readonly content: Html;
}

function drawingOf(options: PlotOptions): Drawing {
  // An XML document escapes attributes fully, which a file of its own needs.
  const document = new DOMParser().parseFromString('<svg/>', 'image/svg+xml') as unknown as Document;
  // Plot's own margin is for a smaller font, and lets the axis's label touch its last tick.
  const picture = plot({
    marginBottom: 40,
    ...options,
    color: { ...options.color, legend: false },
    figure: false,
    document,
  });
  const [width, height] = ['width', 'height'].map((side) => Number(picture.getAttribute(side)));
  const { key, height: above } = keyOf(picture.scale('color'), options, width);
  // Plot's rules would override those of the page around it.
  picture.querySelector('style')?.remove();
  roundCoordinates(picture);
  const content = html`${key}<g transform="translate(0,${above})">${new Html(picture.innerHTML)}</g>`;
  return { width, height: height + above, content };
}

const fileOf = ({ width, height, content }: Drawing, { ariaLabel }: PlotOptions) =>
  html`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"
viewBox="0 0 ${width} ${height}" fill="currentColor" font-family="system-ui, sans-serif" font-size="${FONT_SIZE}"
text-anchor="middle" role="img" aria-label="${ariaLabel ?? 'Plot'}">${content}</svg>`.markup;

/** A plot as SVG, in the ink of what surrounds it. `color: { legend: true }` adds a key to its colours. */
export const svg = (options: PlotOptions): string => fileOf(drawingOf(options), options);

/** The same as a file to open alone: on white paper, since a viewer may be dark, and headed by its `ariaLabel`. */
export function svgSheet(options: PlotOptions): string {
  const [drawing, heading, top] = [drawingOf(options), options.ariaLabel ?? '', MARGIN + KEY_LINE];
  const width = Math.max(drawing.width, labelWidth(heading)) + 2 * MARGIN;
  const height = top + drawing.height + MARGIN;
  const content = html`<rect width="${width}" height="${height}" fill="#fff"/><g color="#000" fill="currentColor"><text
x="${MARGIN}" y="${MARGIN + FONT_SIZE}" text-anchor="start" font-weight="bold">${heading}</text><g
transform="translate(${MARGIN},${top})">${drawing.content}</g></g>`;
  return fileOf({ width, height, content }, options);
}

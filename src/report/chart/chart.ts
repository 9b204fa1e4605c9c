/**
 * Charts that fit any width with no script. Only the marks are SVG. Names are HTML, which the browser wraps and never
 * shrinks, and ticks are chosen by the widths of their labels.
 */
import { type Content, type Html, html } from '../page.ts';
import { type Mark, SIDE } from './marks.ts';
import { type Scale, shareOf } from './scale.ts';
import { LEAST_NAME, RIGHT_MARGIN, TICK_GAP, WIDTHS } from './sizes.ts';
import { type Tick, ticksAcross, ticksUp, widthOf } from './ticks.ts';

export interface KeyEntry {
  readonly name: string;
  readonly colour: string;
  readonly shape?: 'dot' | 'line' | 'band' | 'ring';
}

export interface Caption {
  readonly title: string;
  /** Which rows are drawn, and how to read them. */
  readonly about: string;
}

export interface Chart extends Caption {
  readonly x: Scale;
  readonly y: Scale;
  readonly marks: readonly (Mark | false | undefined)[];
  readonly key?: readonly (KeyEntry | false | undefined)[];
  /** A key to colours that stand for numbers. */
  readonly ramp?: { readonly scale: Scale; readonly colours: readonly string[] };
  readonly height?: number;
}

const percentage = (share: number) => `${(100 * Math.max(0, Math.min(1, share))).toFixed(2)}%`;
const nameOf = ({ label, kind }: Scale) => html`${label}${kind === 'log' && ' (log scale)'}`;

/** On its left, the axis lacks at most `indent` of a figure's width, and has at least `before` to spare. */
function axisAcross(scale: Scale, indent: (width: number) => number, before: number): Html {
  const rows = Object.entries(WIDTHS).map(([name, width]) => {
    const ticks = ticksAcross(scale, width - indent(width) - RIGHT_MARGIN, before, RIGHT_MARGIN);
    const labels = ticks.map(({ share, text }) => html`<span style="left: ${percentage(share)}">${text}</span>`);
    return html`<div class="across ${name}">${labels}</div>`;
  });
  return html`<div class="axis">${rows}<div class="name">${nameOf(scale)}</div></div>`;
}

function keyOf(entries: Chart['key'] = []): Content {
  const items = entries.map(
    (entry) =>
      entry && html`<li><i class="${entry.shape ?? 'dot'}" style="color: ${entry.colour}"></i>${entry.name}</li>`,
  );
  return items.some(Boolean) && html`<ul class="key">${items}</ul>`;
}

const rampOf = ({ scale, colours }: NonNullable<Chart['ramp']>, indent: number) =>
  html`<div class="ramp" style="background: linear-gradient(to right, ${colours.join(', ')})"></div>
${axisAcross(scale, () => indent, indent)}`;

const figureOf = ({ title, about }: Caption, body: Content) =>
  html`<figure><figcaption><b>${title}</b> ${about}</figcaption>${body}</figure>`;

export function chart({ x, y, marks, key, ramp, height = 220, ...caption }: Chart): Html {
  const ticks = ticksUp(y, height);
  const indent = Math.ceil(Math.max(0, ...ticks.map(widthOf))) + TICK_GAP;
  const label = ({ share, text }: Tick) => html`<span style="bottom: ${percentage(share)}">${text}</span>`;
  const grid = ticks.map(({ share }) => `M0,${(SIDE * (1 - share)).toFixed(1)}H${SIDE}`).join('');
  const [across, down] = [
    (value: number) => SIDE * shareOf(x, value),
    (value: number) => SIDE * (1 - shareOf(y, value)),
  ];
  const drawn = marks.map((mark) => (mark ? mark(across, down) : false));
  return figureOf(
    caption,
    html`${keyOf(key)}<div class="name">${nameOf(y)}</div><div class="chart" style="grid-template-columns: ${indent}px 1fr">
<div class="up">${ticks.map(label)}</div><svg viewBox="0 0 ${SIDE} ${SIDE}" preserveAspectRatio="none" height="${height}"
role="img" aria-label="${caption.title}"><path class="rules" d="${grid}"/>${drawn}</svg>
${axisAcross(x, () => indent, indent)}${ramp && rampOf(ramp, indent)}</div>`,
  );
}

export interface Strip {
  readonly name: string;
  /** The ends of a bar. */
  readonly bar?: readonly [number, number];
  readonly dots?: readonly { readonly value: number; readonly colour: string }[];
}

/** The most of the width that the names take. */
const NAMES = 0.42;

/** One line for each name, along a common scale. */
export function strips(caption: Caption, x: Scale, lines: readonly Strip[], key?: Chart['key']): Html {
  const at = (value: number) => percentage(shareOf(x, value));
  const drawn = lines.map(({ name, bar, dots = [] }) => {
    const span = bar && html`<i class="bar" style="left: ${at(bar[0])}; right: calc(100% - ${at(bar[1])})"></i>`;
    const points = dots.map(
      ({ value, colour }) => html`<i class="dot" style="left: ${at(value)}; color: ${colour}"></i>`,
    );
    return html`<div class="name">${name}</div><div class="track">${span}${points}</div>`;
  });
  return figureOf(
    caption,
    html`${keyOf(key)}<div class="chart strips" style="grid-template-columns: fit-content(${100 * NAMES}%) 1fr">${drawn}
${axisAcross(x, (width) => NAMES * (width - RIGHT_MARGIN), LEAST_NAME)}</div>`,
  );
}

/** Charts side by side, as far as there is room. */
export const abreast = (charts: readonly Content[], size: 'small' | 'large' = 'large'): Content =>
  charts.some(Boolean) && html`<div class="grid ${size}">${charts}</div>`;

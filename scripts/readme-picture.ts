// Draws docs/fit.svg from a real fit. Run it with `npm run picture`.
import { writeFileSync } from 'node:fs';
import { dot, type PlotOptions, rectY, ruleY } from '@observablehq/plot';
import { fit, parseTable } from '../dist/main.js';
import { typeKTable } from '../examples/type-k.mjs';
import { counted, figure } from '../src/core/words.ts';
import { axis, BLUE, FRAME, ORANGE } from '../src/report/marks.ts';
import { Html, html } from '../src/report/page.ts';
import { curveOf } from '../src/report/shape.ts';
import { svg } from '../src/report/svg.ts';
import { viewOf } from '../src/report/view.ts';

const TOLERANCE = 0.01;
const [WIDTH, HEIGHT, GAP] = [390, 230, 30];
/** Has a contrast above 4 both on white and on GitHub's dark page. */
const INK = '#737e8c';

const table = await parseTable(typeKTable());
const { model, summary } = await fit(table, { tolerance: TOLERANCE });
const view = viewOf(model.data, table);
const [[millivolts], [celsius]] = [view.inputs, view.targets];
const worst = figure(summary.training.maxError.temperature_c, 2);

const panel = (place: number, label: string, marks: PlotOptions['marks']) => {
  const frame = { ...FRAME, width: WIDTH, height: HEIGHT, marginTop: 30, marginRight: 16 };
  const picture = svg({ ...frame, x: axis('Thermocouple voltage, mV'), y: axis(label), marks, ariaLabel: label });
  return html`<g transform="translate(${place * (WIDTH + GAP)})">${new Html(picture)}</g>`;
};
const shown = Array.from(millivolts, (x, row) => [x, celsius[row]]).filter(([, degrees]) => degrees % 50 === 0);
const band = [-TOLERANCE, TOLERANCE];

const picture = html`<svg xmlns="http://www.w3.org/2000/svg" width="${2 * WIDTH + GAP}" height="${HEIGHT}"
viewBox="0 0 ${2 * WIDTH + GAP} ${HEIGHT}" color="${INK}">
${panel(0, `Temperature, °C: a network of ${counted(summary.weights, 'weight')}`, [
  curveOf(millivolts, view.predicted[0], ORANGE),
  dot(shown, { fill: BLUE, r: 2.5 }),
])}
${panel(1, `Error, °C: at most ${worst}, for a tolerance of ${TOLERANCE}`, [
  rectY([0], { y1: band[0], y2: band[1], fill: BLUE, fillOpacity: 0.08 }),
  ruleY(band, { stroke: BLUE, strokeDasharray: '4 3' }),
  curveOf(millivolts, errorsOf(view, 0), ORANGE, 1.5),
])}
</svg>
`;
writeFileSync('docs/fit.svg', picture.markup);
console.log(`docs/fit.svg: ${summary.networks}, ${summary.stopReason}`);

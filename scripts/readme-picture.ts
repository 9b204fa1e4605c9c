// Draws docs/fit.svg from a real fit. Run it with `npm run picture`.
import { writeFileSync } from 'node:fs';
import { dot, line, type PlotOptions, rectY, ruleY } from '@observablehq/plot';
import { fit, parseTable } from '../dist/main.js';
import { typeKTable } from '../examples/type-k.mjs';
import { counted, figure } from '../src/core/words.ts';
import { BLUE, ORANGE } from '../src/report/chart/colours.ts';
import { Html, html } from '../src/report/page.ts';
import { svg } from '../src/report/svg.ts';

const TOLERANCE = 0.01;
const [WIDTH, HEIGHT, GAP] = [390, 230, 30];
/** Has a contrast above 4 both on white and on GitHub's dark page. */
const INK = '#737e8c';

const table = await parseTable(typeKTable());
const { model, summary } = await fit(table, { tolerance: TOLERANCE });
const [millivolts, celsius] = table.columns.map(({ values }) => Array.from(values));
const [{ values: predicted }] = model.predictTable(table);
const worst = figure(summary.training.maxError.temperature_c, 2);

const axis = (label: string) => ({ label, labelArrow: false, ticks: 5, inset: 4 });
const curve = (y: number[], strokeWidth: number) => line(millivolts, { x: millivolts, y, stroke: ORANGE, strokeWidth });
const panel = (place: number, label: string, marks: PlotOptions['marks']) => {
  const frame = {
    width: WIDTH,
    height: HEIGHT,
    marginTop: 30,
    marginRight: 16,
    marginBottom: 40,
    marginLeft: 64,
    grid: true,
  };
  const picture = svg({ ...frame, x: axis('Thermocouple voltage, mV'), y: axis(label), marks, ariaLabel: label });
  return html`<g transform="translate(${place * (WIDTH + GAP)})">${new Html(picture)}</g>`;
};
const shown = Array.from(millivolts, (x, row) => [x, celsius[row]]).filter(([, degrees]) => degrees % 50 === 0);
const band = [-TOLERANCE, TOLERANCE];

const picture = html`<svg xmlns="http://www.w3.org/2000/svg" width="${2 * WIDTH + GAP}" height="${HEIGHT}"
viewBox="0 0 ${2 * WIDTH + GAP} ${HEIGHT}" color="${INK}">
${panel(0, `Temperature, °C: a network of ${counted(summary.weights, 'weight')}`, [
  curve(Array.from(predicted), 2),
  dot(shown, { fill: BLUE, r: 2.5 }),
])}
${panel(1, `Error, °C: at most ${worst}, for a tolerance of ${TOLERANCE}`, [
  rectY([0], { y1: band[0], y2: band[1], fill: BLUE, fillOpacity: 0.08 }),
  ruleY(band, { stroke: BLUE, strokeDasharray: '4 3' }),
  curve(
    celsius.map((degrees, row) => predicted[row] - degrees),
    1.5,
  ),
])}
</svg>
`;
writeFileSync('docs/fit.svg', picture.markup);
console.log(`docs/fit.svg: ${summary.networks}, ${summary.stopReason}`);

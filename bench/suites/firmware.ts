// Compiled code on emulated Cortex-M chips. It needs gcc-arm-none-eabi, libnewlib-arm-none-eabi and python3-unicorn.
import { readFileSync } from 'node:fs';
import { largest, quantile } from '../../src/core/arrays.ts';
import { Random } from '../../src/core/random.ts';
import { figure } from '../../src/core/words.ts';
import { planTable } from '../../src/export/compile/table.ts';
import { readModel } from '../../src/node/index.ts';
import { csv } from '../../test/support/csv.ts';
import { cortexCost, inCodeUnits, predictOnHost } from '../../test/support/firmware.ts';
import { engineering } from '../support/engineering.ts';
import { inRanges, latinHypercube, uniformPoints } from '../support/generated.ts';
import { scratchFile, table, timedCli } from '../support/measure.ts';
import { isChosen, repeats } from '../support/settings.ts';

const TABLES = [
  { name: 'ntc-adc', tolerance: 0.04, precision: 'fixed', aims: [400, 75] },
  { name: 'type-k', tolerance: 0.05, precision: 'fixed', aims: [400, 100] },
  { name: 'type-k', tolerance: 0.05, precision: 'float', aims: [220, 40] },
  { name: 'ntc', tolerance: 0.05, precision: 'float', aims: [400, 60] },
  { name: 'motor', tolerance: 0.4, precision: 'float', aims: [600, 150], flags: ['--grid'] },
];
/** Every smooth function of three to five inputs in the set. */
const MAPS = Object.keys(engineering).filter(
  (name) => name !== 'Sobol g' && engineering[name].ranges.length > 2 && engineering[name].ranges.length < 6,
);
/** Rows of a map, and its tolerance as a share of its range. */
const [MAP_ROWS, MAP_TOLERANCE] = [300, 0.005];

/** Both commands as a user runs them, and then the code at the new rows, whose last column is the truth. */
async function compiled(data: string, fresh: Record<string, number>[], precision: string, flags: (string | number)[]) {
  const [file, code] = [scratchFile('model.json'), scratchFile('model.c')];
  const fitted = timedCli('fit', data, '--out', file, ...flags);
  if (fitted.status !== 0) return undefined;
  const { seconds, json } = timedCli('export', file, '--to', 'c', '--precision', precision, '--out', code, '--json');
  if (!json.compiled) return undefined;
  const [model, exported] = [await readModel(file), { content: readFileSync(code, 'utf8'), ...json }];
  const errors = predictOnHost(exported, model, fresh).map(([value], at) =>
    Math.abs(value - Object.values(fresh[at]).at(-1)),
  );
  // A network takes the same path at every call, and emulating it on the M0 is slow.
  const calls = inCodeUnits(
    exported,
    model,
    fresh.filter((_, at) => at % Math.floor(fresh.length / (Object.keys(fresh[0]).length > 2 ? 3 : 50)) === 0),
  );
  const cost = cortexCost(exported.content, calls)[precision === 'fixed' ? 'm0' : 'm4f'];
  return {
    ...cost,
    error: largest(errors),
    seconds: fitted.seconds + seconds,
    form: Object.values(json.compiled.forms)[0],
  };
}

async function datasheets() {
  const row = table(
    'Table',
    'Code',
    'Met',
    'Form, seed 0',
    'True worst error',
    'Aim',
    'Bytes',
    'Aim',
    'Instructions',
    'Aim',
    'Fit and export, s',
  );
  for (const { name, tolerance, precision, aims, flags = [] } of TABLES.filter(({ name }) => isChosen(name))) {
    const [names, ...lines] = readFileSync(`bench/cases/firmware/${name}.new.csv`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    const fresh = lines.map((cells) => Object.fromEntries(cells.map((cell, at) => [names[at], Number(cell)])));
    const runs = [];
    for (let seed = 0; seed < repeats(5); seed++)
      runs.push(
        await compiled(`bench/cases/firmware/${name}.csv`, fresh, precision, [
          ...flags,
          '--tolerance',
          tolerance,
          '--seed',
          seed,
        ]),
      );
    const met = runs.filter(Boolean);
    const both = (key: string) =>
      [0.5, 1]
        .map((share) =>
          figure(
            quantile(
              met.map((run) => run[key]),
              share,
            ),
          ),
        )
        .join(' / ');
    const chip = precision === 'fixed' ? 'Fixed, M0' : 'Float, M4F';
    row(
      name,
      chip,
      `${met.length} of ${runs.length}`,
      runs[0]?.form,
      both('error'),
      tolerance,
      both('bytes'),
      aims[0],
      both('instructions'),
      aims[1],
      both('seconds'),
    );
  }
}

/** The constants alone of the smallest evenly spaced table of the true function within `error`, in 16 bits where that does. */
function tableBytes({ ranges, f }, error: number) {
  const exactly = (points) => {
    const centre = points[0].map((_, at) => f(points.map((values) => values[at])));
    // The planner keeps some of its room for the entries' rounding, which the peer is let off.
    return {
      centre,
      model: centre,
      low: centre.map((y) => y - error / 0.85),
      high: centre.map((y) => y + error / 0.85),
    };
  };
  const inputs = ranges.map(([min, max]) => ({ min, max }));
  const { cells, cost } = planTable({
    type: 'float',
    inputs,
    output: inputs[0],
    directions: [],
    allowed: exactly,
    wanted: exactly,
  });
  return { shape: cells.map((count) => count + 1).join('×'), bytes: cost.data };
}

async function maps() {
  const row = table(
    'Map',
    'Form',
    'True worst error / tolerance',
    'Bytes',
    'Instructions',
    'Table',
    'Its bytes',
    'Ours / its',
    'Fit and export, s',
  );
  for (const name of MAPS.filter(isChosen)) {
    const [{ ranges, f }, random] = [engineering[name], new Random(0)];
    const names = [...ranges.map((_, i) => `x${i + 1}`), 'y'];
    const rowsAt = (points) => inRanges(ranges, points).map((x) => [...x, f(x)]);
    // The corners are rows too, so that the table covers the box.
    const corners = Array.from({ length: 2 ** ranges.length }, (_, bits) => ranges.map((_, i) => (bits >> i) & 1));
    const rows = rowsAt([...corners, ...latinHypercube(MAP_ROWS - corners.length, ranges.length, random)]);
    const fresh = rowsAt(uniformPoints(5000, ranges.length, random)).map((cells) =>
      Object.fromEntries(cells.map((cell, at) => [names[at], cell])),
    );
    const values = rows.map((cells) => cells.at(-1));
    const tolerance = MAP_TOLERANCE * (Math.max(...values) - Math.min(...values));
    const run = await compiled(scratchFile('map.csv', csv(names, rows)), fresh, 'float', ['--tolerance', tolerance]);
    const peer = run && tableBytes(engineering[name], run.error);
    if (run)
      row(
        name,
        run.form,
        run.error / tolerance,
        run.bytes,
        run.instructions,
        peer.shape,
        peer.bytes,
        run.bytes / peer.bytes,
        run.seconds,
      );
    else row(name, 'the tolerance was not met');
  }
}

export default async function () {
  await datasheets();
  await maps();
}

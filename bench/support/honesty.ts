// Generated tables in the layouts that users have, each with new rows from where the model would be used.
import { Random } from '../../src/core/random.ts';
import { deviationOf, inRanges, latinHypercube, randomFunction, uniformPoints } from './generated.ts';

const some = <Item>(length: number, make: (index: number) => Item) => Array.from({ length }, (_, i) => make(i));

function gridOf(levels: number[]) {
  return levels.reduce(
    (points, count) => points.flatMap((point) => some(count, (level) => [...point, level / (count - 1)])),
    [[]] as number[][],
  );
}

/** Each gives points of the unit box, for about so many rows. `scatter` is the error with which inputs are read. */
const DESIGNS = {
  random: (rows, inputs, random) => ({ points: uniformPoints(rows, inputs, random) }),
  'Latin hypercube': (rows, inputs, random) => ({ points: latinHypercube(rows, inputs, random) }),
  grid(rows, inputs, random) {
    const levels = some(inputs, () => Math.max(4, Math.round(rows ** (1 / inputs) * random.logUniform(0.7, 1.4))));
    return { points: gridOf(levels) };
  },
  factorial(rows, inputs, random) {
    const grid = gridOf(some(Math.max(2, inputs), () => 3 + Number(random.uniform() < 0.25)));
    return { points: some(Math.max(1, Math.min(3, Math.round(rows / grid.length))), () => grid).flat() };
  },
  'set-points'(rows, inputs, random) {
    const grid = gridOf(some(Math.min(2, inputs), () => 5 + random.below(4)));
    return {
      points: grid.flatMap((point) => some(Math.max(2, Math.min(20, Math.round(rows / grid.length))), () => point)),
      scatter: random.logUniform(3e-4, 5e-3),
    };
  },
  runs(rows, inputs, random) {
    const runs = Math.max(6, Math.round(Math.sqrt(rows) * random.logUniform(0.7, 1.5)));
    const lines = gridOf([Math.max(5, Math.round(rows / runs))]);
    return {
      points: uniformPoints(runs, Math.max(1, inputs - 1), random).flatMap((run) =>
        lines.map((line) => [...run, ...line]),
      ),
    };
  },
};

export function honestyTable(seed: number) {
  const random = new Random(seed + 1e6);
  const design = Object.keys(DESIGNS)[Math.floor(seed / 6) % 6];
  const wanted = Math.round(random.logUniform(10, 3000));
  const { points, scatter = 0 } = DESIGNS[design](
    wanted,
    1 + random.below(Math.min(5, Math.floor(Math.log(wanted) / Math.log(3.5)))),
    random,
  );
  const inputs = points[0].length;
  const { family, ranges, f } = randomFunction(seed, inputs);
  const unseen = uniformPoints(1000, inputs, random);
  const noise = [0, 0, 0.003, 0.03, 0.2][random.below(5)];
  const size = noise * deviationOf(inRanges(ranges, unseen).map(f));
  const measured = (own: number[][]) => ({
    x: inRanges(
      ranges,
      own.map((point) => point.map((value) => value + scatter * random.normal())),
    ),
    y: inRanges(ranges, own).map((row) => f(row) + size * random.normal()),
  });
  return { design, family, inputs, noise, training: measured(points), test: measured(unseen) };
}

/** The printed error over the true one, and the share of the new rows that the 95% intervals cover. */
export function honestyOf({ model, summary }, test: { x: number[][]; y: number[] }) {
  const spread = deviationOf(test.y);
  // Below rounding, one error is as good as another.
  const [printed, actual] = [summary.heldOut?.rmse.y ?? Number.NaN, model.evaluate(test).rmse.y].map((rmse) =>
    Math.max(rmse, 1e-12 * spread),
  );
  const predictions = model.predict(test.x, { interval: 0.95 });
  const covered = predictions.filter(({ y_low, y_high }, at) => y_low <= test.y[at] && test.y[at] <= y_high);
  const width = predictions.reduce((all, { y_low, y_high }) => all + (y_high - y_low) / predictions.length, 0);
  return { ratio: printed / actual, coverage: covered.length / test.y.length, error: actual / spread, width };
}

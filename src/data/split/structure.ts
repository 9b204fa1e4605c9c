/** Finds how a table was laid out, and so in which ways a new row will differ from its rows. */
import { policy } from '../../auto/policy.ts';
import { indices, pick } from '../../core/arrays.ts';
import { distinctRows, firstsOf, meansOf, type Partition } from '../distinct.ts';
import type { Examples } from '../encode.ts';
import { type Encoding, targetNames } from '../encoding.ts';
import { describeNumbers } from '../learn-encoding.ts';
import { areApart, clustersIn, Space } from './clusters.ts';
import { type Levels, levelsOf } from './levels.ts';
import { runsIn } from './runs.ts';

/** One way in which a new row differs: it belongs to none of these pieces. */
export interface Factor extends Partition {
  /** Levels are in rising order, and new rows lie between them. */
  readonly kind: 'levels' | 'runs' | 'groups' | 'rows';
  readonly names: readonly string[];
  /** For the levels of an input, its position. */
  readonly input?: number;
}

export interface Structure {
  /** Rows with the same inputs, or nearly. They are never parted. */
  readonly settings: Partition;
  /** Set where the rows of each part are readings of one set-point, whose mean says all that they do. */
  readonly readings?: Partition;
  readonly factors: readonly Factor[];
  /** Inputs with so few levels that none can be held out. */
  readonly unchecked: readonly Factor[];
}

/** Beyond these sizes no pattern in the rows is looked for, other than exact levels and runs. */
const MOST = { inputs: 64, valuesToCluster: 2e5 };

const through = (outer: Partition, inner: Partition): Partition => ({
  of: inner.of.map((part) => outer.of[part]),
  count: outer.count,
});

/** How far each value lies from the mean of its part. */
export function deviationsIn(values: ArrayLike<number>, parts: Partition): Float64Array {
  const means = meansOf(values, parts);
  return Float64Array.from(values, (value, row) => value - means[parts.of[row]]);
}

const scatterIn = (values: ArrayLike<number>, parts: Partition): number =>
  describeNumbers(deviationsIn(values, parts)).scale / describeNumbers(values).scale || 0;

/** Two values that differ by 1 stand for no and yes, and nothing lies between them. */
const isFlag = ({ count, values }: Levels) => count === 2 && Math.abs(values[1] - values[0] - 1) < 1e-9;

export const plainStructure = ({ inputs, rows }: Examples): Structure => ({
  settings: distinctRows(inputs, rows),
  factors: [],
  unchecked: [],
});

export function findStructure(encoding: Encoding, examples: Examples): Structure {
  const plain = plainStructure(examples);
  const { inputs, targets, rows } = examples;
  const varying = Array.from(indices(inputs.length)).filter((at) => {
    const input = encoding.inputs[at];
    return input.kind === 'number' && input.min < input.max;
  });
  if (varying.length === 0 || varying.length > MOST.inputs) return plain;
  const kinds = distinctRows(
    inputs.filter((_, at) => encoding.inputs[at].kind === 'category'),
    rows,
  );
  const numbersIn = (parts: Partition) => varying.map((at) => meansOf(inputs[at], parts));
  const spaceOf = (parts: Partition, within = kinds) =>
    new Space(
      numbersIn(parts),
      firstsOf(parts).map((row) => within.of[row]),
    );

  const isSmall = plain.settings.count * varying.length <= MOST.valuesToCluster;
  const clusters = isSmall ? clustersIn(spaceOf(plain.settings)) : undefined;
  const settings = clusters ? through(clusters, plain.settings) : plain.settings;
  const numbers = numbersIn(settings);
  const namesOf = (columns: readonly number[]) => columns.map((at) => encoding.inputs[varying[at]].name);
  const runs = runsIn(numbers, settings.count).filter(({ count }) => count >= policy.layout.fewestPieces);
  const uneven = isGrid(numbers);
  const found = numbers.map((values) => (isSmall || repeats(values) ? levelsOf(values, { uneven }) : undefined));
  const cellsOf = (more: readonly Partition[]) =>
    distinctRows(
      [...found.flatMap((own) => (own ? [through(own, settings)] : [])), ...more, kinds].map(({ of }) => of),
      rows,
    );
  const levels = found.flatMap((own, at): Factor[] =>
    own && !isFlag(own) && !runs.some(({ columns }) => columns.includes(at))
      ? [{ ...through(own, settings), kind: 'levels', names: namesOf([at]), input: varying[at] }]
      : [],
  );

  const regresses = encoding.output.task === 'regress';
  const setPoints = targets.flatMap((values, j): Factor[] => {
    const own =
      regresses &&
      isSmall &&
      varying.length > 1 &&
      found.includes(undefined) &&
      levelsOf(meansOf(values, settings), { exact: true });
    const isSet = own && own.count >= policy.layout.fewestPieces && areApart(spaceOf(settings, cellsOf([])), own);
    return isSet ? [{ ...through(own, settings), kind: 'levels', names: [targetNames(encoding)[j]] }] : [];
  });
  const areReadings = (parts: Partition) =>
    parts.count < plain.settings.count &&
    parts.count > 1 &&
    [...varying.map((at) => inputs[at]), ...targets].every(
      (values) => scatterIn(values, parts) <= policy.layout.scatter,
    );
  const isDesigned = setPoints.length > 0 || !found.includes(undefined);
  const readings = regresses ? [...(isDesigned ? [cellsOf(setPoints)] : []), settings].find(areReadings) : undefined;
  return {
    settings,
    readings,
    factors: [
      ...runs.map((own): Factor => ({ ...through(own, settings), kind: 'runs', names: namesOf(own.columns) })),
      ...[...levels.filter(({ count }) => count >= policy.layout.fewestPieces), ...setPoints].filter(
        (own, at, all) => !all.slice(0, at).some((earlier) => areSame(earlier, own)),
      ),
    ],
    unchecked: levels.filter(({ count }) => count < policy.layout.fewestPieces),
  };
}

export const areSame = (a: Partition, b: Partition): boolean =>
  a.count === b.count && distinctRows([a.of, b.of], a.of.length).count === a.count;

/** Whether the settings fill a good part of all that their columns' values could combine to. */
function isGrid(numbers: readonly Float64Array[]): boolean {
  const { length } = numbers[0];
  const most = policy.layout.gridCells * length;
  return (
    numbers.length > 1 &&
    numbers.reduce((all, values) => (all > most ? all : all * distinctRows([values], length).count), 1) <= most
  );
}

/** A quick look, which spares a long column of measurements from being sorted. */
function repeats(values: Float64Array): boolean {
  const sample = pick(values, indices(Math.min(values.length, 20_000)));
  return 2 * distinctRows([sample], sample.length).count <= sample.length;
}

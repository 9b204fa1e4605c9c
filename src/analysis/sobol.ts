/** Sobol's indices, by the estimators of Saltelli (2010) and Jansen (1999), on several independent designs. */

import { columnOf, indices, largest, levelsOf, sum } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { Random } from '../core/random.ts';
import type { InputEncoding } from '../data/encoding.ts';
import { describeNumbers } from '../data/learn-encoding.ts';
import type { RawColumns } from '../data/match.ts';
import { gapsToEnds } from '../data/region.ts';
import { predictColumns } from '../engine/predict/columns.ts';
import type { ModelData } from '../model/model.ts';
import type { SpaceOptions } from '../options/surrogate.ts';
import { correlations } from './correlation.ts';
import { scrambledHalton } from './halton.ts';
import { outputNames, predictionWork } from './outputs.ts';
import { Space } from './space.ts';
import { rememberedRows, supportOf } from './support.ts';

export interface SobolIndex {
  /** The share of the variance that the input causes alone, and with its interactions. */
  readonly first: number;
  readonly total: number;
  /** The standard errors that sampling leaves. The model's own error is not among them. */
  readonly firstError: number;
  readonly totalError: number;
}

export interface Sobol {
  /** By target, and then by input. */
  readonly indices: Readonly<Record<string, Readonly<Record<string, SobolIndex>>>>;
  /** How many predictions they rest on. */
  readonly predictions: number;
  /** Why the indices may not describe the table, as sentences. */
  readonly warnings: readonly string[];
}

const DESIGNS = 8;
const FIRST_POINTS = 64;
const CHUNK_POINTS = 2048;
/** Sampling ends at this standard error, or after this many multiply-adds. */
const ENOUGH = { error: 0.001, work: 1.5e10 };
const MOST_INPUTS = 200;

const MOST_UNSUPPORTED = 0.2;
const PROBES = 500;

/** The input over the range that its rows were drawn from. */
function widened(input: InputEncoding, values?: RawColumns[number]): InputEncoding {
  if (input.kind === 'category' || !values) return input;
  const [{ min, max, transform }, levels] = [input, levelsOf(values)];
  const margin = (gapsToEnds(levels, values.length) * (max - min)) / (levels.length - 1) || 0;
  const room = (end: number) => Math.min(margin, transform ? Math.abs(end - transform.origin) / 4 : margin);
  return { ...input, min: min - room(min), max: max + room(max) };
}

/** The sums of one design, for each output. */
class Design {
  private readonly sums;
  private points = 0;

  constructor(
    private readonly draw: ReturnType<typeof scrambledHalton>,
    private readonly space: Space,
    private readonly predict: ReturnType<typeof predictColumns>,
    width: number,
  ) {
    const byInput = () => new Float64Array(space.free.length);
    this.sums = Array.from({ length: width }, () => ({ mean: 0, squares: 0, first: byInput(), total: byInput() }));
  }

  /** Two sets of rows, evenly spread over the raw values. */
  rows(count: number): Float64Array[][] {
    const [{ axes, free }, shares] = [this.space, this.draw(this.points, count)];
    return [0, 1].map((side) =>
      axes.map(({ low, high, levels, valueAt }, at) =>
        (shares[2 * free.indexOf(at) + side] ?? new Float64Array(count)).map((share) =>
          levels ? valueAt(share) : low + share * (high - low),
        ),
      ),
    );
  }

  /** `units` gives each output a mean near 0 and a size near 1. */
  extend(count: number, units: readonly { centre: number; scale: number }[]): void {
    const [[a, b], { sums }] = [this.rows(count), this];
    const width = sums.length;
    const outputs = (columns: RawColumns) =>
      this.predict(columns, count).map(
        (value, at) => (value - units[at % width].centre) / units[at % width].scale || 0,
      );
    const [atA, atB] = [outputs(a), outputs(b)];
    for (let at = 0; at < atA.length; at++) {
      sums[at % width].mean += (atA[at] + atB[at]) / 2;
      sums[at % width].squares += (atA[at] ** 2 + atB[at] ** 2) / 2;
    }
    for (const [k, input] of this.space.free.entries()) {
      const mixed = outputs(a.with(input, b[input]));
      for (let at = 0; at < mixed.length; at++) {
        sums[at % width].first[k] += atB[at] * (mixed[at] - atA[at]);
        sums[at % width].total[k] += (mixed[at] - atA[at]) ** 2 / 2;
      }
    }
    this.points += count;
  }

  index(kind: 'first' | 'total', output: number, k: number): number {
    const own = this.sums[output];
    const variance = own.squares - own.mean ** 2 / this.points;
    return variance > 0 ? own[kind][k] / variance : 0;
  }
}

function indexOf(designs: readonly Design[], output: number, k: number): SobolIndex {
  const [first, total] = (['first', 'total'] as const).map((kind) => {
    const { centre, scale } = describeNumbers(designs.map((design) => design.index(kind, output, k)));
    return { value: Math.min(1, Math.max(0, centre)), error: scale / Math.sqrt(designs.length - 1) };
  });
  return { first: first.value, total: total.value, firstError: first.error, totalError: total.error };
}

/** `rows` show whether the inputs are correlated. Those that the model remembers stand in for them. */
export function sobolIndices(model: ModelData, options: SpaceOptions, rows?: RawColumns): Sobol {
  const [{ encoding }, remembered] = [model, rememberedRows(model)];
  const space = new Space(
    encoding.inputs.map((input, at) => widened(input, remembered?.[at])),
    options,
  );
  const [{ free }, names, predict] = [space, outputNames(encoding), predictColumns(model)];
  if (free.length === 0 || free.length > MOST_INPUTS)
    throw new InputError(
      `--sobol needs from 1 to ${MOST_INPUTS} inputs that vary, and has ${free.length}. Check --fix.`,
    );
  const random = new Random(0);
  const designs = Array.from(
    indices(DESIGNS),
    () => new Design(scrambledHalton(2 * free.length, random), space, predict, names.length),
  );
  const [probes] = designs[0].rows(PROBES);
  const probed = predict(probes, PROBES);
  if (!probed.every(Number.isFinite)) throw new InputError('The predictions overflow. Check --fix and --range.');
  const units = names.map((_, j) => describeNumbers(columnOf(probed, names.length, j)));
  const sized = units.map(({ centre, scale }) => ({ centre, scale: scale || 1 }));
  const perPoint = DESIGNS * (free.length + 2);
  let [points, found] = [0, [] as SobolIndex[][]];
  const errorOf = () => largest(found.flat().flatMap(({ firstError, totalError }) => [firstError, totalError]));
  while (points === 0 || (errorOf() > ENOUGH.error && points * perPoint * predictionWork(model) < ENOUGH.work)) {
    const count = Math.min(CHUNK_POINTS, points || FIRST_POINTS);
    for (const design of designs) design.extend(count, sized);
    points += count;
    found = names.map((_, j) => free.map((_, k) => indexOf(designs, j, k)));
  }

  const known = rows ?? remembered;
  const correlated = known ? correlations(space, known) : [];
  const unsupported = sum(supportOf(model)?.(probes).map((excess) => Number(excess > 0)) ?? []) / PROBES;
  const warnings = [
    ...correlated,
    ...(known ? [] : ['This model does not remember its rows. Give its table too, to check for correlated inputs.']),
    ...(unsupported > MOST_UNSUPPORTED && correlated.length === 0
      ? [`${Math.round(100 * unsupported)}% of the sampled points lie far from the rows, where the model is a guess.`]
      : []),
  ];
  const byInput = (own: SobolIndex[]) => Object.fromEntries(free.map((at, k) => [encoding.inputs[at].name, own[k]]));
  return {
    indices: Object.fromEntries(names.map((name, j) => [name, byInput(found[j])])),
    predictions: points * perPoint,
    warnings,
  };
}

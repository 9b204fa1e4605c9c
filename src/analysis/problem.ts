/** What `optimize` was asked, as a problem for the global search. */

import { InputError } from '../core/errors.ts';
import { Random } from '../core/random.ts';
import { figure, quoted } from '../core/words.ts';
import { outputWidth } from '../data/encoding.ts';
import { predictColumns } from '../engine/predict/columns.ts';
import type { ModelData } from '../model/model.ts';
import type { OptimizeOptions } from '../options/surrogate.ts';
import { type Scored, violationOf } from './descent.ts';
import { measureOf, outputAt, outputNames, predictionWork } from './outputs.ts';
import { aimOf, assignmentsIn, type Condition, conditionsIn, numberIn } from './requests.ts';
import { searchGlobally } from './search.ts';
import { type Point, Space } from './space.ts';
import { rememberedRows, type Support } from './support.ts';

/** In multiply-adds, for the sample and again for the local searches. */
const WORK = 8e8;
const SAMPLE = { least: 500, most: 8000 };
const STARTS = { least: 6, most: 40 };
/** About how many gradients a local search takes. */
const USUAL_STEPS = 25;
const MOST_FREE = 200;

const within = (value: number, { least, most }: typeof SAMPLE) => Math.round(Math.min(most, Math.max(least, value)));

type Constraint = Condition & { readonly at: number };

const holds = (value: number, { relation, value: limit }: Constraint) =>
  relation === '=' || (relation === '<=' ? value <= limit : value >= limit);

export class Request {
  readonly space: Space;
  readonly aim?: { readonly at: number; readonly sign: number };
  /** The matches come first. */
  readonly constraints: readonly Constraint[];
  readonly equalities: number;
  readonly names: readonly string[];
  private readonly predictor;
  private readonly sample: readonly Point[];
  private readonly starts: number;

  constructor(
    readonly model: ModelData,
    options: OptimizeOptions,
  ) {
    const { encoding } = model;
    const aim = aimOf(options);
    const matches = assignmentsIn('--match', options.match).map(([name, value]) => ({
      name,
      relation: '=' as const,
      value: numberIn('--match', name, value),
    }));
    if (!aim && matches.length === 0)
      throw new InputError('Say what to look for, with --minimize, --maximize or --match.');
    this.names = outputNames(encoding);
    this.aim = aim && { at: outputAt(encoding, aim.flag, aim.name), sign: aim.sign };
    this.constraints = [...matches, ...conditionsIn(options.require)].map((constraint) => ({
      ...constraint,
      at: outputAt(encoding, constraint.relation === '=' ? '--match' : '--require', constraint.name),
    }));
    this.equalities = matches.length;
    // An input that the model does not read has no best value, so it stays at its mean.
    const inputs = encoding.inputs.map((input) =>
      input.kind === 'number' && input.scale === 0 ? { ...input, min: input.fill, max: input.fill } : input,
    );
    this.space = new Space(inputs, options);
    const { free } = this.space;
    if (free.length > MOST_FREE)
      throw new InputError(
        `At most ${MOST_FREE} inputs can be searched, and ${free.length} are free. Hold some with --fix.`,
      );
    this.predictor = predictColumns(model);
    const affordable = WORK / predictionWork(model);
    const rows = rememberedRows(model);
    const size = rows?.find(Boolean)?.length ?? 0;
    this.sample = [
      ...this.space.sample(within(affordable, SAMPLE), new Random(options.seed ?? 0)),
      ...this.space.pointsAt(inputs.map((_, at) => rows?.[at] ?? new Float64Array(size).fill(Number.NaN))),
    ];
    this.starts = within(affordable / USUAL_STEPS / (2 * free.length + 8), STARTS);
  }

  predict(points: readonly Point[]): Float64Array {
    return this.predictor(this.space.columnsOf(points), points.length);
  }

  /** The ends of the local searches, and those of them that meet every condition. */
  search(support?: Support, constraints = this.constraints): { ends: Scored[]; met: Scored[] } {
    const { space, aim, model } = this;
    const [width, equalities] = [
      outputWidth(model.encoding),
      constraints.filter(({ relation }) => relation === '=').length,
    ];
    const termOf = (at: number, sign: number, limit?: number) => {
      const measure = measureOf(model.encoding, at);
      const origin = limit === undefined ? 0 : measure(limit);
      return (values: Float64Array, row: number) => sign * (measure(values[row * width + at]) - origin);
    };
    const terms = [
      aim ? termOf(aim.at, aim.sign) : () => 0,
      ...constraints.map(({ at, relation, value }) => termOf(at, relation === '>=' ? -1 : 1, value)),
    ];
    const score = (points: readonly Point[]) => {
      const columns = space.columnsOf(points);
      const [values, excess] = [this.predictor(columns, points.length), support?.(columns)];
      const size = terms.length + (excess ? 1 : 0);
      const all = new Float64Array(points.length * size);
      return points.map((_, row) => {
        for (let k = 0; k < size; k++)
          all[row * size + k] = k < terms.length ? terms[k](values, row) : (excess?.[row] ?? 0);
        return all.subarray(row * size, (row + 1) * size);
      });
    };
    const ends = searchGlobally({ space, equalities, precision: 1e-10, score }, this.sample, this.starts);
    // Beyond its domain a transform is level, so the raw values have the last word.
    const met = ends.filter(({ point, scores }) => {
      const values = this.predict([point]);
      return (
        violationOf(scores, equalities) === 0 &&
        constraints.every((constraint) => holds(values[constraint.at], constraint))
      );
    });
    return { ends, met };
  }

  /** Names the conditions that the nearest point misses. */
  failure({ point, scores }: Scored, where: string, wayOut: string): InputError {
    const values = this.predict([point]);
    const asked = this.constraints.map(({ at, relation, value }) => `${quoted(this.names[at])} ${relation} ${value}`);
    const reached = [
      ...new Set(this.constraints.map(({ at }) => `${quoted(this.names[at])} = ${figure(values[at], 6)}`)),
    ];
    if (!scores.every(Number.isFinite)) return new InputError('The predictions overflow. Check --fix and --range.');
    return new InputError(
      `There is no solution: no inputs ${where} give ${asked.join(' and ')}. The nearest give ${reached.join(' and ')}. ${wayOut}`,
    );
  }
}

/** Steps as loops over one row's values. Several languages print them, and the measure of rounding runs them. */
import { add, type Formula, formula, max, mul, type Term, variable } from '../../core/formula.ts';
import {
  isPlace,
  isResult,
  one,
  type Part,
  placesOf,
  positionAt,
  type Step,
  type StepOf,
  type Table,
  type Vector,
} from '../plan/step.ts';
import { sumsTables } from '../plan/tables.ts';
import { substitute, type Variable, withoutRepeats } from '../rewrite.ts';

/** Each place in a statement is a single value: only its `start` counts. Any other variable is a scalar. */
export type Statement =
  | StepOf<'comment'>
  | { readonly kind: 'set'; readonly to: Variable; readonly value: Formula }
  | {
      readonly kind: 'loop';
      readonly counter: string;
      readonly from: Formula;
      /** Excluded. */
      readonly to: Formula;
      readonly body: readonly Statement[];
    };

export interface Program {
  readonly body: readonly Statement[];
  /** The length of each working array. */
  readonly buffers: ReadonlyMap<string, number>;
  readonly scalars: ReadonlySet<string>;
  readonly counters: ReadonlySet<string>;
  /** The working arrays that pruning has left with no reader. */
  readonly unread: readonly string[];
}

const SUM = variable('sum') as Variable;

function loop(counter: string, [from, to]: [Term, Term], body: (at: Formula) => Statement[]): Statement[] {
  if (typeof from === 'number' && to === from + 1) return body(formula(from));
  return [{ kind: 'loop', counter, from: formula(from), to: formula(to), body: body(variable(counter)) }];
}

/** A step's formula for one of its elements. */
const atElement = (value: Formula, element: Formula): Formula =>
  substitute(value, (leaf) => {
    if (!isPlace(leaf)) return leaf;
    const { array, start, along } = leaf;
    return one(array, add(start, typeof along === 'number' ? mul(element, along) : one(along, element)));
  });

function set(to: Variable, value: Formula): Statement[] {
  const statements: Statement[] = [];
  const rest = withoutRepeats(value, (kept) => {
    const scalar = variable(`t${statements.length + 1}`) as Variable;
    statements.push({ kind: 'set', to: scalar, value: kept });
    return scalar;
  });
  return [...statements, { kind: 'set', to, value: rest }];
}

const partCode = ({ count, to, value }: Part) =>
  loop('i', [0, count], (i) => set(atElement(to, i) as Variable, atElement(value, i)));

function reduceCode({ op, count, value, to }: StepOf<'reduce'>): Statement[] {
  const [result, combine] = [one(to, 0), op === 'sumOver' ? add : max];
  const rest = count > 1 ? loop('i', [1, count], (i) => set(result, combine(result, atElement(value, i)))) : [];
  return [...set(result, atElement(value, formula(0))), ...rest];
}

/** Gives the code that adds a unit's weighted inputs to `sum`. */
function weightedSum({ sums, label, from }: StepOf<'sums'>): (unit: Formula, corner: Formula) => Statement[] {
  const { units, window } = sums;
  const gain = (weight: Formula, position: Formula) => set(SUM, add(SUM, mul(weight, one(from, position))));
  const live = units.map(({ weights }) =>
    Array.from(weights).flatMap((weight, i) => (weight ? [{ weight, at: window[i] }] : [])),
  );
  const kept = live.flat();
  if (2 * kept.length > units.length * window.length) {
    const { weights } = sumsTables(sums, label);
    return (unit, corner) =>
      loop('i', [0, window.length], (i) =>
        gain(one(weights, add(mul(unit, window.length), i)), add(corner, positionAt(window, `window${label}`, i))),
      );
  }
  // A pruned layer stores and multiplies only what is left of it.
  const ends = [0];
  for (const own of live) ends.push(ends[ends.length - 1] + own.length);
  const [weights, sources, starts]: Table[] = [
    { name: `weights${label}`, values: kept.map(({ weight }) => weight) },
    { name: `sources${label}`, values: kept.map(({ at }) => at), whole: true },
    { name: `starts${label}`, values: ends, whole: true },
  ];
  return (unit, corner) =>
    loop('i', [one(starts, unit), one(starts, add(unit, 1))], (i) =>
      gain(one(weights, i), add(corner, one(sources, i))),
    );
}

function sumsCode(step: StepOf<'sums'>): Statement[] {
  const { sums, label, to } = step;
  const [{ corners, units }, accumulate] = [sums, weightedSum(step)];
  const biases = units.some(({ bias }) => bias !== 0) && sumsTables(sums, label).biases;
  return loop('pixel', [0, corners.length], (pixel) =>
    loop('unit', [0, units.length], (unit) => [
      ...set(SUM, biases ? one(biases, unit) : formula(0)),
      ...accumulate(unit, positionAt(corners, `corners${label}`, pixel)),
      ...set(one(to, add(mul(pixel, units.length), unit)), SUM),
    ]),
  );
}

function stepCode(step: Step): Statement[] {
  switch (step.kind) {
    case 'comment':
      return [step];
    case 'set':
      return step.parts.flatMap(partCode);
    case 'reduce':
      return reduceCode(step);
    case 'sums':
      return sumsCode(step);
    case 'repeat':
      return loop(step.counter, [0, step.count], () => step.body.flatMap(stepCode));
  }
}

const statementsIn = (body: readonly Statement[]): Statement[] =>
  body.flatMap((statement) => (statement.kind === 'loop' ? [statement, ...statementsIn(statement.body)] : [statement]));

export function programOf(steps: readonly Step[]): Program {
  const [body, buffers] = [steps.flatMap(stepCode), new Map<string, number>()];
  const [scalars, counters, read] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const statement of statementsIn(body)) {
    if (statement.kind === 'loop') counters.add(statement.counter);
    if (statement.kind !== 'set') continue;
    const { to, value } = statement;
    for (const { name } of placesOf(value)) read.add(name);
    if (!isPlace(to)) scalars.add(to.name);
    else if (!isResult(to.name)) buffers.set(to.name, Math.max((to.array as Vector).size, buffers.get(to.name) ?? 0));
  }
  return { body, buffers, scalars, counters, unread: [...buffers.keys()].filter((name) => !read.has(name)) };
}

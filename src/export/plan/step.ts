/** A computation as steps on whole lists of values. Loops, arrays and ONNX graphs are all written from it. */
import { add, type Formula, formula, mul, type Reduction, type Term } from '../../core/formula.ts';
import type { Sums } from '../operations.ts';
import { usesOf, type Variable } from '../rewrite.ts';

/** Values that each row has. A name may be used again, for a vector of another size. */
export interface Vector {
  readonly name: string;
  readonly size: number;
}

/** Values that all rows share. Its name is only a suggestion. */
export interface Table {
  readonly name: string;
  readonly values: ArrayLike<number>;
  /** Whether it holds positions in another array. */
  readonly whole?: boolean;
}

/** For element e of a step, position `start + along * e` of an array or, if `along` is a table, `start + along[e]`. */
export interface Place extends Variable {
  readonly array: Vector | Table;
  /** A whole number, made of constants, the counters of `Repeat` steps and places in tables. */
  readonly start: Formula;
  readonly along: number | Table;
}

/** Sets `count` values of a vector. */
export interface Part {
  readonly count: number;
  readonly to: Place;
  readonly value: Formula;
}

export type Step =
  | { readonly kind: 'comment'; readonly text: string }
  | { readonly kind: 'set'; readonly to: Vector; readonly parts: readonly Part[] }
  | { readonly kind: 'reduce'; readonly op: Reduction; readonly count: number; readonly value: Formula; to: Vector }
  | { readonly kind: 'sums'; readonly sums: Sums; readonly label: string; readonly from: Vector; readonly to: Vector }
  | { readonly kind: 'repeat'; readonly counter: string; readonly count: number; readonly body: readonly Step[] };

export type StepOf<Kind extends Step['kind']> = Extract<Step, { kind: Kind }>;

/** The vectors that the caller provides. */
export const [INPUT, OUTPUT, JACOBIAN] = ['input', 'output', 'jacobian'];
export const isResult = (name: string): boolean => name === OUTPUT || name === JACOBIAN;

export const isTable = (array: Vector | Table): array is Table => 'values' in array;
export const isPlace = (node: Formula): node is Place => 'array' in node;
export const placesOf = (value: Formula): Place[] => [...usesOf(value).keys()].filter(isPlace);

export function place(array: Vector | Table, start: Term, along: Place['along']): Place {
  return { op: 'variable', name: array.name, array, start: formula(start), along };
}
/** Each element's own value. */
export const all = (array: Vector | Table): Place => place(array, 0, 1);
/** The same value for every element. */
export const one = (array: Vector | Table, position: Term): Place => place(array, position, 0);

/** Positions as a start and a stride where they are evenly spaced, and as a table where they are not. */
export function spacing(positions: ArrayLike<number>, name: string): [start: number, along: Place['along']] {
  const [start, stride] = [positions[0], positions.length > 1 ? positions[1] - positions[0] : 1];
  const values = Array.from(positions, (position) => position - start);
  return [
    start,
    stride >= 0 && values.every((value, e) => value === stride * e) ? stride : { name, values, whole: true },
  ];
}

/** `positions[index]`, as a whole number. */
export function positionAt(positions: ArrayLike<number>, name: string, index: Formula): Formula {
  const [start, along] = spacing(positions, name);
  return add(typeof along === 'number' ? mul(index, along) : one(along, index), start);
}

export const comment = (text: string): Step => ({ kind: 'comment', text });

export const setAll = (to: Vector, value: Term): Step => ({
  kind: 'set',
  to,
  parts: [{ count: to.size, to: all(to), value: formula(value) }],
});

export function repeat(counter: string, count: number, body: (turn: Formula) => Step[]): Step[] {
  if (count < 2) return count === 0 ? [] : body(formula(0));
  return [{ kind: 'repeat', counter, count, body: body({ op: 'variable', name: counter }) }];
}

/** Whether a value differs from row to row and from element to element, so that it has the full shape of an array. */
export const isFull = (value: Formula): boolean =>
  placesOf(value).some(({ array, along }) => !isTable(array) && along !== 0);

/** What stands before and after a network in place of the learnt transforms, which would need a maths library. */

import { argMin, indices } from '../../core/arrays.ts';
import { numberOf } from '../c/syntax.ts';
import {
  isFixed,
  largestSize,
  parametersOf,
  plus,
  rounderOf,
  SPAN_BITS,
  shiftedDown,
  staticFunction,
  times,
  widthOf,
} from './arithmetic.ts';
import { type Axis, addCosts, type Form, type Points, type Task } from './form.ts';
import { INPUT_BITS } from './network-code.ts';
import { piecesFor } from './pieces.ts';
import { along } from './sampling.ts';

/** A curve that strays less than this share of its range from a transform does as well for a network. */
const ALIKE = { line: 0.04, reciprocal: 0.07 };
const NO_COST = { data: 0, code: 0, operations: 0 };

/** A transform, from 0 at the axis's start to 1 at its end. */
export function shareOf({ min, max, warp }: Axis): (value: number) => number {
  const forward = warp?.forward ?? ((value) => value);
  const [first, last] = [forward(min), forward(max)];
  return (value) => (forward(value) - first) / (last - first);
}

function deviationOf(axis: Axis, curve: (value: number) => number): number {
  const [wanted, own] = [shareOf(axis), shareOf({ ...axis, warp: { forward: curve, inverse: curve } })];
  return largestSize(Array.from(indices(33), (step) => along(axis, step / 32, true)).map((x) => own(x) - wanted(x)));
}

export const isNonlinear = (axis: Axis, least = ALIKE.line): boolean => deviationOf(axis, (value) => value) > least;

/** An input as it stands. An integer is stretched to a fixed range. */
export function straightStage({ type }: Task, axis: Axis): Form {
  const [gain, number] = [Math.floor(2 ** SPAN_BITS / widthOf(axis)), numberOf(type)];
  const text = isFixed(type)
    ? `${times(plus('x', -axis.min, number), gain, number)} >> ${SPAN_BITS - INPUT_BITS}`
    : 'x';
  return {
    description: '',
    cost: isFixed(type) ? { data: 8, code: 10, operations: 3 } : NO_COST,
    run: isFixed(type) ? (x) => shiftedDown((x[0] - axis.min) * gain, SPAN_BITS - INPUT_BITS) : (x) => x[0],
    code: (name) => staticFunction(type, name, ['x'], [`return ${text};`]),
  };
}

/** One division, about the pole that brings it nearest to the transform. Nothing if that is not near. */
export function reciprocalStage({ type }: Task, axis: Axis): Form | undefined {
  const [round, number] = [rounderOf(type), numberOf(type)];
  const gaps = Array.from(indices(50), (step) => widthOf(axis) * 2 ** (3 - step / 4));
  const poles = gaps.flatMap((gap) => [axis.min - gap, axis.max + gap]).map(round);
  const deviations = poles.map((pole) => deviationOf(axis, (value) => 1 / (value - pole)) || Infinity);
  const pole = poles[argMin(deviations)];
  if (isFixed(type) || Math.min(...deviations) > ALIKE.reciprocal) return undefined;
  return {
    description: 'reciprocals',
    cost: { data: 4, code: 12, operations: 2 },
    run: (x) => round(1 / round(x[0] - pole)),
    code: (name) => staticFunction(type, name, ['x'], [`return ${number(1)} / ${plus('x', -pole, number)};`]),
  };
}

/** Pieces that follow a curve to within `room` of each of its values. */
export function piecesStage(
  { type }: Task,
  axis: Axis,
  curve: (value: number) => number,
  room: (value: number) => number,
) {
  function allowed([x]: Points) {
    const centre = x.map(curve);
    const [low, high] = [-1, 1].map((side) => centre.map((value) => value + side * room(value)));
    return { centre, model: centre, low, high };
  }
  const form = piecesFor({
    type,
    inputs: [axis],
    output: axis,
    directions: [0],
    mayTurn: true,
    centre: ([x]) => x.map(curve),
    allowed,
    wanted: allowed,
  })?.form;
  return form && { ...form, description: 'pieces of polynomial' };
}

/** A form that keeps another's output within a range. */
export function clamped({ type }: Task, inner: Form, inputs: number, { min, max }: Partial<Axis>): Form {
  const [number, parameters] = [numberOf(type), parametersOf(inputs)];
  const limits = [[min, '<'] as const, [max, '>'] as const].flatMap(([limit, beyond]) =>
    limit === undefined ? [] : [`y = (y ${beyond} ${number(limit)}) ? ${number(limit)} : y;`],
  );
  if (limits.length === 0) return inner;
  return {
    ...inner,
    cost: addCosts([inner.cost, { data: 4 * limits.length, code: 14 * limits.length, operations: limits.length }]),
    run: (x) => Math.min(max ?? Infinity, Math.max(min ?? -Infinity, inner.run(x))),
    code: (name) => [
      ...inner.code(`${name}_free`),
      '',
      ...staticFunction(type, name, parameters, [
        `${type} y = ${name}_free(${parameters.join(', ')});`,
        ...limits,
        'return y;',
      ]),
    ],
  };
}

/** A form of several inputs, with a stage before each and perhaps one after. */
export function staged({ type }: Task, before: readonly Form[], inner: Form, after?: Form): Form {
  const [parameters, values, cell] = [
    parametersOf(before.length),
    new Float64Array(before.length),
    new Float64Array(1),
  ];
  const kinds = [...new Set([...before, after].map((stage) => stage?.description).filter(Boolean))];
  const through = (stage: Form, value: number) => stage.run(cell.fill(value));
  return {
    description: `${inner.description}${kinds.length > 0 ? `, with ${kinds.join(' and ')} for transforms` : ''}`,
    cost: addCosts([...before, inner, ...(after ? [after] : [])].map(({ cost }) => cost)),
    run(inputs) {
      for (let i = 0; i < values.length; i++) values[i] = through(before[i], inputs[i]);
      return after ? through(after, inner.run(values)) : inner.run(values);
    },
    code(name) {
      const call = `${name}_net(${parameters.map((own, i) => `${name}_in${i}(${own})`).join(', ')})`;
      return [
        ...before.flatMap((stage, i) => [...stage.code(`${name}_in${i}`), '']),
        ...inner.code(`${name}_net`),
        '',
        ...(after ? [...after.code(`${name}_out`), ''] : []),
        ...staticFunction(type, name, parameters, [`return ${after ? `${name}_out(${call})` : call};`]),
      ];
    },
  };
}

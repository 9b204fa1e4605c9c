/** A model as the cheapest C within a tolerance, for a small chip. docs/firmware.md explains it. */

import { largest, smallest } from '../../core/arrays.ts';
import { counted } from '../../core/words.ts';
import type { NumberTarget } from '../../data/encoding.ts';
import type { ModelData } from '../../model/model.ts';
import { type Frame, framed } from '../c/frame.ts';
import { selfTest } from '../c/self-test.ts';
import type { NumberType } from '../c/syntax.ts';
import type { Case } from '../cases.ts';
import { gapValue, namesOf, rangesOf } from '../columns.ts';
import { headerOf } from '../header.ts';
import type { Written } from '../language.ts';
import { literal } from '../text.ts';
import { toleranceOf } from '../tolerance.ts';
import { isFixed, rounderOf, widthOf } from './arithmetic.ts';
import { formFor } from './cheapest.ts';
import { aroundModel, withinMargin } from './corridor.ts';
import { type Form, outputsOf, type Task } from './form.ts';
import { type Compiled, coarseInputs, compiledOf, describeCompiled, type Parts } from './report.ts';
import { along, scatterOf } from './sampling.ts';
import { type GivenScales, halfWidthsOf, scalesOf, unitScales } from './scales.ts';
import { clamped } from './stages.ts';
import { planTable } from './table.ts';
import { categoryCount, inputsRead, type Setting, taskOf, variantsOf } from './tasks.ts';
import { bodyOf } from './write.ts';

export interface Request {
  readonly name: string;
  readonly type: NumberType;
  /** How far the code may be from the model. Without it, the model's margin is spent. */
  readonly tolerance?: number;
  readonly scale?: GivenScales;
  readonly test: boolean;
  /** Sentences that go first. */
  readonly notes: readonly string[];
}

/** Each target of each combination of categories is compiled on its own. */
const MOST_PARTS = 32;
const CASES = 8;

function obstacleOf(model: ModelData, targets: number, type: NumberType): string | undefined {
  const { encoding } = model;
  const gaps = encoding.inputs.filter((input) => gapValue(model, input) !== undefined).map(({ name }) => name);
  if (gaps.length > 0 && !isFixed(type))
    return `compiled code takes no missing values, and ${gaps.map(literal).join(', ')} had gaps`;
  const parts = inputsRead(encoding).categories.reduce((all, at) => all * categoryCount(encoding, at), targets);
  if (parts <= MOST_PARTS) return undefined;
  return `its targets and categories make ${counted(parts, 'function')}, and the limit is ${MOST_PARTS}`;
}

/** The target's bounds, where the code comes near enough to cross them. Clamping only moves it towards the model. */
function bounded(
  task: Task,
  form: Form,
  { atLeast = -Infinity, atMost = Infinity }: NumberTarget,
  scale: number,
): Form {
  const { low, high } = task.allowed(scatterOf(task, 4000, 0));
  const [least, most] = [smallest(low), largest(high)];
  const inward = (value: number, side: number) => {
    const near = rounderOf(task.type)(value);
    return side * (near - value) >= 0
      ? near
      : rounderOf(task.type)(near + side * (isFixed(task.type) ? 1 : 2 ** -23 * Math.abs(near)));
  };
  const slack = 0.02 * (most - least);
  return clamped(task, form, task.inputs.length, {
    min: atLeast * scale > least - slack ? inward(atLeast * scale, 1) : undefined,
    max: atMost * scale < most + slack ? inward(atMost * scale, -1) : undefined,
  });
}

function frameOf({ encoding, type, scales }: Setting, name: string, header: string[]): Frame {
  const [round, ranges] = [rounderOf(type), rangesOf(encoding)];
  const inCode = (side: 'inputs' | 'outputs') =>
    ranges[side].map(({ min, max }, at) => ({
      min: round(min * scales[side][at]),
      max: round(max * scales[side][at]),
    }));
  const own = { inputs: inCode('inputs'), outputs: inCode('outputs') };
  return {
    name,
    type,
    header,
    names: namesOf(encoding),
    ranges: own,
    scales: isFixed(type) ? scales : undefined,
    isCompiled: true,
  };
}

/** Integer code must give exactly what it gave here. Another compiler may round floating point in its own way. */
function casesOf({ encoding, type }: Setting, { ranges }: Frame, parts: Parts): Case[] {
  const [{ numbers, categories }, variants] = [inputsRead(encoding), variantsOf(encoding)];
  const [count, round] = [Math.max(CASES, variants.length), rounderOf(type)];
  return Array.from({ length: count }, (_, at) => {
    const variant = at % variants.length;
    // The lowest inputs, the highest, and some between.
    const point = parts[0][0].task.inputs.map((axis, i) =>
      Float64Array.of(round(along(axis, at < 2 ? at : (at * Math.sqrt(i + 0.382)) % 1, true))),
    );
    return {
      inputs: ranges.inputs.map(({ min }, i) =>
        categories.includes(i) ? variants[variant][i] : (point[numbers.indexOf(i)]?.[0] ?? min),
      ),
      outputs: parts[variant].map(({ form }) => outputsOf(form, point)[0]),
      allowed: parts[variant].map(({ task }) => (isFixed(type) ? 0 : halfWidthsOf(task.allowed(point))[0] / 4)),
    };
  });
}

/** The code, or else the reason why there is none. */
export async function compile(
  model: ModelData,
  targets: readonly NumberTarget[],
  { name, type, tolerance, scale, test, notes: first }: Request,
): Promise<(Written & { compiled: Compiled; notes: string[] }) | string> {
  const [{ encoding, margin }, { tolerance: fitTolerance = 0, relative }] = [model, toleranceOf(model)];
  const obstacle = obstacleOf(model, targets.length, type);
  if (obstacle) return obstacle;
  const isLoose = tolerance === undefined;
  const around = aroundModel(model, tolerance ?? fitTolerance);
  const unscaled = {
    encoding,
    targets,
    type,
    isLoose,
    corridors: isLoose && margin ? withinMargin(model, margin, fitTolerance) : around,
  };
  const { notes: onScales, ...scales } = isFixed(type)
    ? scalesOf(unscaled, around, scale)
    : { ...unitScales(unscaled), notes: [] };
  const setting = { ...unscaled, scales };

  const parts: Parts[0][] = [];
  for (const row of variantsOf(encoding)) {
    const variant = [];
    for (const [j, target] of targets.entries()) {
      const task = taskOf(setting, j, row);
      const found = task.inputs.every((axis) => widthOf(axis) > 0 && widthOf(axis) < Infinity) && (await formFor(task));
      if (!found) return `no pieces, small network or table came within the tolerance of ${literal(target.name)}`;
      const [{ worst, worstShare }, own] = [found.result, scales.outputs[j]];
      // Code that is all but exact would ask for a table without end.
      const error = Math.max((tolerance ?? fitTolerance) / 2, relative ? worstShare : worst / own);
      const plain = taskOf({ ...setting, corridors: aroundModel(model, error), isLoose: false }, j, row);
      const table = planTable({ ...plain, wanted: plain.allowed });
      variant.push({ ...found, task, table, form: bounded(task, found.form, target, own) });
    }
    parts.push(variant);
  }

  const compiled = compiledOf(setting, parts, relative);
  const notes = [...first, ...describeCompiled(compiled, relative), ...onScales, ...coarseInputs(setting, parts)];
  const frame = frameOf(setting, name, headerOf(model, notes, isFixed(type) ? 'integers' : 'clamps'));
  const { definitions, functions } = bodyOf(
    setting,
    frame,
    parts.map((own) => own.map(({ form }) => form)),
  );
  const checks = test
    ? { self_test: selfTest(frame, casesOf(setting, frame, parts), isFixed(type) ? undefined : 0) }
    : {};
  return { ...framed(frame, { definitions, functions: { ...functions, ...checks } }), compiled, notes };
}

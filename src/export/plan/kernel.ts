/** A layer of kernel units as tables, and a loop over its inputs. */
import { type Formula, formula, mul } from '../../core/formula.ts';
import { kernelFactor, profiles, scaledDistance } from '../../network/profiles.ts';
import type { KernelStage } from '../../network/stages.ts';
import { all, one, place, positionAt, repeat, type Step, setAll, type Vector } from './step.ts';

export interface KernelStep {
  readonly kind: 'kernel';
  readonly stage: KernelStage;
  readonly label: string;
  readonly from: Vector;
  readonly to: Vector;
}

/** What the layer's input number `turn` multiplies each unit by. */
export function factorOf({ stage: { inputs, profile, size }, label, from }: KernelStep, turn: Formula): Formula {
  const own = (name: 'steepness' | 'share') => {
    const values = inputs.map((input) => input[name]);
    return values.every((each) => each === values[0]) ? formula(values[0]) : one({ name: name + label, values }, turn);
  };
  const [positions, values] = [inputs.map(({ at }) => at), new Float64Array(inputs.length * size)];
  for (const [i, { centres }] of inputs.entries()) values.set(centres, i * size);
  const value = one(from, positionAt(positions, `reads${label}`, turn));
  const centre = place({ name: `centres${label}`, values }, mul(turn, size), 1);
  return kernelFactor(profiles[profile](scaledDistance(value, centre, own('steepness'))), own('share'));
}

export const kernelSteps = (step: KernelStep): Step[] => [
  setAll(step.to, 1),
  ...repeat('k', step.stage.inputs.length, (turn) => [setAll(step.to, mul(all(step.to), factorOf(step, turn)))]),
];

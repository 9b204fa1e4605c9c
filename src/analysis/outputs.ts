/** A model's outputs as a search sees them: by name, and on a scale where a spread of the target is about 1. */

import { functionOf } from '../core/formula.ts';
import { type Encoding, hasLabels, RAW, scaledValue } from '../data/encoding.ts';
import { finderOf } from '../data/names.ts';
import type { Predictive } from '../model/lower.ts';
import { predictionWorkOf } from '../network/network.ts';
import { positionOf } from './requests.ts';

/** The targets, or a classifier's probabilities as `predict` names them. */
export const outputNames = ({ output }: Encoding): string[] =>
  output.task === 'regress' ? output.targets.map(({ name }) => name) : output.classes.map((name) => `p_${name}`);

/** A probability may be named with its p_ or without. */
export function outputAt(encoding: Encoding, flag: string, name: string): number {
  const [{ output }, names] = [encoding, outputNames(encoding)];
  if (hasLabels(encoding) && !names.includes(name)) return positionOf(flag, name.replace(/^p_/, ''), names, 'target');
  if (output.task === 'regress') return positionOf(flag, name, names, 'target');
  return finderOf(output.classes)(name)[0] ?? positionOf(flag, name, names, "class's probability");
}

/** Logits are kept from infinity by this. */
const LEAST_PROBABILITY = 1e-12;

/** It rises with the output. Decades count alike where the target has a logarithm. */
export function measureOf({ output }: Encoding, at: number): (value: number) => number {
  if (output.task === 'classify')
    return (value) =>
      Math.log((Math.max(0, value) + LEAST_PROBABILITY) / (Math.max(0, 1 - value) + LEAST_PROBABILITY)) / 4;
  const target = output.targets[at];
  if (target.scale === 0) return (value) => value - target.centre;
  const scaled = functionOf(scaledValue(target), RAW);
  const sign = Math.sign(scaled(target.max) - scaled(target.min));
  return (value) => sign * scaled(value);
}

/** One prediction with its scaling, in multiply-adds. */
export const predictionWork = ({ encoding, members }: Predictive): number =>
  300 * encoding.inputs.length + predictionWorkOf(members);

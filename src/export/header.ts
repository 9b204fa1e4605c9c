/** What the top of every export says. */
import { largest, smallest } from '../core/arrays.ts';
import { counted, describeNetworks } from '../core/words.ts';
import { featuresOf, type InputEncoding, type NumberInput, type NumberTarget, targetNames } from '../data/encoding.ts';
import type { Errors } from '../data/measures.ts';
import { describeTransform } from '../data/transform.ts';
import type { ModelData } from '../model/model.ts';
import { describeNetwork, liveWeights } from '../network/network.ts';
import { gapValue, readsImages } from './columns.ts';
import { SIGNATURE } from './language.ts';
import { indent, literal } from './text.ts';
import { sized, toleranceOf } from './tolerance.ts';

function describeRange({ min, max, transform }: NumberInput | NumberTarget, symbol: string): string {
  return `trained from ${min} to ${max}${transform ? `, modelled as ${describeTransform(transform, symbol)}` : ''}`;
}

function describeTarget(target: NumberTarget): string {
  const { atLeast, atMost } = target;
  const bounds = [
    atLeast === undefined ? '' : `, at least ${atLeast}`,
    atMost === undefined ? '' : `, at most ${atMost}`,
  ];
  if (target.classes) return `${literal(target.name)}: the probability of ${literal(target.classes[1])}`;
  return `${literal(target.name)}: ${describeRange(target, 'y')}${bounds.join('')}`;
}

function describeInput(input: InputEncoding): string {
  const values =
    input.kind === 'number'
      ? describeRange(input, 'x')
      : input.categories.map((name, i) => `${i} = ${literal(name)}`).join(', ');
  return featuresOf(input).length > 0 ? values : `${values}; not used`;
}

const numbered = (lines: readonly string[]) => indent(lines.map((line, i) => `${`${i + 1}.`.padEnd(3)} ${line}`));

function inputLines(model: ModelData, takesGaps: boolean): string[] {
  const { inputs } = model.encoding;
  const gaps = (input: InputEncoding) => (takesGaps && gapValue(model, input) !== undefined ? '; may be missing' : '');
  // An image's pixels would fill pages.
  if (!readsImages(model))
    return numbered(inputs.map((input) => `${literal(input.name)}: ${describeInput(input)}${gaps(input)}`));
  const pixels = inputs.filter((input) => input.kind === 'number');
  const [min, max] = [smallest(pixels.map(({ min }) => min)), largest(pixels.map(({ max }) => max))];
  const span = `${literal(inputs[0].name)} to ${literal(inputs[inputs.length - 1].name)}`;
  return indent([`${span}: ${inputs.length} values of an image, row by row, trained from ${min} to ${max}`]);
}

function errorLines(model: ModelData, label: string, errors?: Errors): string[] {
  if (!errors) return [];
  if (!Array.isArray(errors)) return [`${label}: ${sized(errors.errorRate, true)} of rows wrong.`];
  const [names, { relative }] = [targetNames(model.encoding), toleranceOf(model)];
  const lines = errors.map(
    ({ rmse, maxError }, j) =>
      `${literal(names[j])}: RMSE ${sized(rmse, relative)}, worst ${sized(maxError, relative)}`,
  );
  return [`${label}:`, ...indent(lines)];
}

/** Compiled code clamps its inputs, and may be in integers. */
export function headerOf(model: ModelData, notes: readonly string[], compiled?: 'clamps' | 'integers'): string[] {
  const { encoding, members, provenance } = model;
  const { output } = encoding;
  const { tolerance, relative } = toleranceOf(model);
  const networks = describeNetworks(members.map(({ network }) => describeNetwork(network)));
  const units = compiled === 'integers' ? 'raw units times their scales' : 'raw units';
  return [
    `${SIGNATURE} ${compiled ? 'Compiled from the network' : 'Network'}: ${networks.replaceAll('×', 'x')} (${counted(liveWeights(members), 'weight')}).`,
    '',
    `Inputs, in this order and in ${units}. A category is its index.`,
    ...inputLines(model, !compiled),
    ...(compiled === 'integers'
      ? []
      : [
          'NaN stands for a missing input in a column that had gaps in training. In any other it makes every output NaN.',
        ]),
    ...(output.task === 'regress'
      ? [`Outputs, in ${units}:`, ...numbered(output.targets.map(describeTarget))]
      : [
          `Outputs, the probability of each class of ${literal(output.name)}:`,
          ...numbered(output.classes.map(literal)),
        ]),
    '',
    ...errorLines(model, `Error on the ${counted(provenance.rows, 'training row')}`, provenance.trainingErrors),
    ...errorLines(model, 'Error on held-out rows', provenance.heldOutErrors),
    ...(tolerance === undefined ? [] : [`Tolerance asked for: ${sized(tolerance, relative)}.`]),
    ...notes,
    compiled
      ? 'An input outside its trained range counts as the nearest end of it, and the status says so.'
      : 'Outside the trained ranges, the error is unknown.',
  ];
}

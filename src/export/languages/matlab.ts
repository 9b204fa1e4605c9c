/** A function file for MATLAB and Octave that predicts many rows at once. */
import { InputError } from '../../core/errors.ts';
import { type Formula, variable } from '../../core/formula.ts';
import { features } from '../../data/encoding.ts';
import { activations } from '../../network/activations.ts';
import { type Member, sizeOf } from '../../network/network.ts';
import { namesOf } from '../columns.ts';
import { call, expression, mathCalls, type Syntax } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { type Mapping, targetMappings } from '../mappings.ts';
import { commented, fileOf, indent, UNSEEN } from '../text.ts';
import { denseOnly, unitsOf } from '../units.ts';

/** Keywords, and the functions that the export itself calls. */
const TAKEN = `break case catch classdef continue do else elseif end for function global if otherwise parfor persistent
  return spmd switch try until while abs char double error exp isnan isvector log max native2unicode numel or_else size
  sqrt sum tanh uint8 zeros`.split(/\s+/);

const calls: Syntax['calls'] = {
  ...mathCalls(),
  max: call('max'),
  min: call('min'),
  greater: (a, b) => `(${a} > ${b})`,
  equal: (a, b) => (a === b ? `(~isnan(${a}))` : `(${a} == ${b})`),
  orElse: call('or_else'),
};
const print = (node: Formula, value: string) =>
  expression(node, { number: String, variable: () => value, signs: { mul: '.*', div: './' }, calls });

function string(text: string): string {
  const bytes = (character: string) => new TextEncoder().encode(character).join(' ');
  const plain = `'${text.replaceAll("'", "''")}'`;
  const joined = plain.replace(UNSEEN, (unseen) => `', native2unicode(uint8([${bytes(unseen)}]), 'UTF-8'), '`);
  return joined === plain ? plain : `[${joined}]`;
}
const cells = (texts: readonly string[]) => `{${texts.map(string).join(', ')}}`;

const mapped = (mappings: readonly Mapping[], from: string, to: string) => [
  `${to} = zeros(size(inputs, 1), ${mappings.length});`,
  ...mappings.map(({ input, formula }, at) => `${to}(:, ${at + 1}) = ${print(formula, `${from}(:, ${input + 1})`)};`),
];

function forward(member: Member): string[] {
  const layers = denseOnly(member, 'A MATLAB export').flatMap((placed) => {
    const units = unitsOf(member, placed);
    const rows = indent(units.map(({ weights }) => weights.join(' ')));
    const activated = print(activations[placed.layer.activation](variable('a')), 'a');
    return [
      ...(sizeOf(placed.input) > 0 ? ['W = [', ...rows, '];'] : [`W = zeros(${units.length}, 0);`]),
      `b = [${units.map(({ bias }) => bias).join(' ')}];`,
      "a = a * W' + b;",
      ...(activated === 'a' ? [] : [`a = ${activated};`]),
    ];
  });
  return ['a = x;', ...layers];
}

export function write({ model: { encoding, members }, name, header }: Job): Written {
  if (TAKEN.includes(name)) throw new InputError(`MATLAB needs the name "${name}" for itself. Choose another --name.`);
  const [{ output }, { inputs, outputs, categories }] = [encoding, namesOf(encoding)];
  const body = [
    `if isvector(inputs) && numel(inputs) == ${inputs.length}`,
    "  inputs = inputs(:)';",
    'end',
    `if size(inputs, 2) ~= ${inputs.length}`,
    `  error('${name} takes one row for each case and one column for each input (${inputs.length}).');`,
    'end',
    'inputs = double(inputs);',
    '',
    ...mapped(features(encoding), 'inputs', 'x'),
    'y = 0;',
    ...members.flatMap((member, index) => ['', `% Network ${index + 1}`, ...forward(member), 'y = y + a;']),
    '',
    ...(members.length > 1 ? [`y = y / ${members.length};`] : []),
    ...(output.task === 'regress'
      ? mapped(targetMappings(output.targets), 'y', 'outputs')
      : [`y = ${output.gain} * y;`, 'odds = exp(y - max(y, [], 2));', 'outputs = odds ./ sum(odds, 2);']),
    '',
    'if nargout > 1',
    `  names.inputs = ${cells(inputs)};`,
    `  names.outputs = ${cells(outputs)};`,
    `  names.categories = {${categories.map(cells).join(', ')}};`,
    'end',
  ];
  const content = fileOf([
    `function [outputs, names] = ${name}(inputs)`,
    ...commented('%', [...header, 'Give one row for each case. Category indices count from 0, here too.']),
    '',
    ...indent(body),
    'end',
    '',
    'function values = or_else(values, fill)',
    '  fill = fill + zeros(size(values));',
    '  values(isnan(values)) = fill(isnan(values));',
    'end',
  ]);
  return { content };
}

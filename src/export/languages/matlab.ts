/** A function file for MATLAB and Octave that predicts many rows at once. */
import { InputError } from '../../core/errors.ts';
import { blockRows, type Dialect, printArrays } from '../arrays/print.ts';
import { namesOf } from '../columns.ts';
import { call, mathCalls, type Syntax } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { planOf } from '../plan/plan.ts';
import { INPUT, OUTPUT, type Table } from '../plan/step.ts';
import { Tables } from '../plan/tables.ts';
import { commented, fileOf, indent, list, UNSEEN } from '../text.ts';

/** Keywords, and the functions that the export itself calls. */
const TAKEN = `break case catch classdef continue do else elseif end for function global if otherwise parfor persistent
  return spmd switch try until while abs char double error exp isempty isnan isvector log max min model_tables
  native2unicode numel or_else predict_block reshape size sqrt struct sum tanh uint8 zeros`.split(/\s+/);

const calls: Syntax['calls'] = {
  ...mathCalls(),
  max: call('max'),
  min: call('min'),
  greater: (a, b) => `(${a} > ${b})`,
  equal: (a, b) => (a === b ? `(~isnan(${a}))` : `(${a} == ${b})`),
  orElse: call('or_else'),
};

function string(text: string): string {
  const bytes = (character: string) => new TextEncoder().encode(character).join(' ');
  const plain = `'${text.replaceAll("'", "''")}'`;
  const joined = plain.replace(UNSEEN, (unseen) => `', native2unicode(uint8([${bytes(unseen)}]), 'UTF-8'), '`);
  return joined === plain ? plain : `[${joined}]`;
}
const cells = (texts: readonly string[]) => `{${texts.map(string).join(', ')}}`;

const dialect: Dialect = {
  number: String,
  signs: { mul: '.*', div: './' },
  calls,
  base: 1,
  table: (name) => `t.${name}`,
  range: (first, last, _, stride) => [first, ...(stride > 1 ? [stride] : []), last].join(':'),
  lines: (array, positions) => `${array}(${positions}, :)`,
  zeros: (lines) => `zeros(${lines}, size(${INPUT}, 2))`,
  reduce: (op, value) => (op === 'sumOver' ? `sum(${value}, 1)` : `max(${value}, [], 1)`),
  sums({ from, weights, biases, units }, windows) {
    const seen = windows
      ? `reshape(${from}(${windows.window} + ${windows.corners}' + 1, :), numel(${windows.window}), [])`
      : from;
    const sums = `reshape(${weights}, [], ${units})' * ${seen}${biases ? ` + ${biases}` : ''}`;
    return windows ? `reshape(${sums}, [], size(${INPUT}, 2))` : sums;
  },
  loop: (counter, count) => `for ${counter} = 0:${count - 1}`,
  loopEnd: ['end'],
  statementEnd: ';',
  comment: '%',
  indent: '  ',
};

/** A line's end separates values as a semicolon does. */
const column = ({ name, values }: Table) =>
  list(`t.${name} = [`, Array.from(values, String), '];').map((line) => line.replaceAll(',', ';'));

export function write({ encoding, operations, name, header }: Job): Written {
  if (TAKEN.includes(name)) throw new InputError(`MATLAB needs the name "${name}" for itself. Choose another --name.`);
  const [steps, tables, { inputs, outputs, categories }] = [planOf(operations), new Tables(), namesOf(encoding)];
  const [block, rows] = [printArrays(steps, dialect, tables), blockRows(steps)];
  const body = [
    `if isvector(inputs) && numel(inputs) == ${inputs.length}`,
    "  inputs = inputs(:)';",
    'end',
    `if size(inputs, 2) ~= ${inputs.length}`,
    `  error('${name} takes one row for each case and one column for each input (${inputs.length}).');`,
    'end',
    'persistent t',
    'if isempty(t)',
    '  t = model_tables();',
    'end',
    `outputs = zeros(size(inputs, 1), ${outputs.length});`,
    `for first = 1:${rows}:size(inputs, 1)`,
    `  block = first:min(first + ${rows - 1}, size(inputs, 1));`,
    "  outputs(block, :) = predict_block(double(inputs(block, :))', t)';",
    'end',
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
    `function ${OUTPUT} = predict_block(${INPUT}, t)`,
    '  % Here each case is a column.',
    ...block,
    'end',
    '',
    'function values = or_else(values, fill)',
    '  fill = fill + zeros(size(values));',
    '  values(isnan(values)) = fill(isnan(values));',
    'end',
    '',
    'function t = model_tables()',
    ...indent(['t = struct();', ...tables.all.flatMap(column)]),
    'end',
  ]);
  return { content };
}

/** A function file for MATLAB and Octave that predicts many rows at once. */
import { InputError } from '../../core/errors.ts';
import { blockRows, type Dialect, printArrays } from '../arrays/print.ts';
import { namesOf } from '../columns.ts';
import { call, mathCalls, type Syntax } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { type Routine, routinesOf } from '../plan/routines.ts';
import { INPUT, type Table } from '../plan/step.ts';
import { Tables } from '../plan/tables.ts';
import { commented, fileOf, indent, list, UNSEEN } from '../text.ts';

/** Keywords, and the functions that the export itself calls. */
const TAKEN = `break case catch classdef continue do else elseif end for function global if otherwise parfor persistent
  return spmd switch try until while abs char double error exp isempty isnan isvector jacobian_block log max min model_tables
  native2unicode numel or_else permute predict_block reshape size sqrt struct sum tanh uint8 zeros`.split(/\s+/);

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
  sums({ from, to, weights, biases, units }, windows) {
    const seen = windows
      ? `reshape(${from}(${windows.window} + ${windows.corners}' + 1, :), numel(${windows.window}), [])`
      : from;
    const sums = `reshape(${weights}, [], ${units})' * ${seen}${biases ? ` + ${biases}` : ''}`;
    return [`${to} = ${windows ? `reshape(${sums}, [], size(${INPUT}, 2))` : sums};`];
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

export function write(job: Job): Written {
  const { encoding, name, header, derivatives } = job;
  if (TAKEN.includes(name)) throw new InputError(`MATLAB needs the name "${name}" for itself. Choose another --name.`);
  const [routines, tables, { inputs, outputs, categories }] = [routinesOf(job), new Tables(), namesOf(encoding)];
  const resultOf = ({ results }: Routine) => results[results.length - 1];
  const helper = (routine: Routine) => [
    '',
    `function ${resultOf(routine).name} = ${routine.name}_block(${INPUT}, t)`,
    ...indent(['% Here each case is a column.', ...printArrays(routine.steps, dialect, tables)]),
    'end',
  ];
  function inBlocks(routine: Routine, to: string): string[] {
    const rows = blockRows(routine.steps);
    return [
      `${to} = zeros(size(inputs, 1), ${resultOf(routine).size});`,
      `for first = 1:${rows}:size(inputs, 1)`,
      `  block = first:min(first + ${rows - 1}, size(inputs, 1));`,
      `  ${to}(block, :) = ${routine.name}_block(double(inputs(block, :))', t)';`,
      'end',
    ];
  }
  const slopes = () => [
    'if nargout > 2',
    ...indent(inBlocks(routines[1], 'jacobian')),
    `  jacobian = permute(reshape(jacobian', ${inputs.length}, ${outputs.length}, []), [2 1 3]);`,
    'end',
  ];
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
    ...inBlocks(routines[0], 'outputs'),
    'if nargout > 1',
    `  names.inputs = ${cells(inputs)};`,
    `  names.outputs = ${cells(outputs)};`,
    `  names.categories = {${categories.map(cells).join(', ')}};`,
    'end',
    ...(derivatives ? slopes() : []),
  ];
  const usage = [
    'Give one row for each case. Category indices count from 0, here too.',
    ...(derivatives ? ['jacobian(j, i, n) is the derivative of output j with respect to input i in case n.'] : []),
  ];
  const content = fileOf([
    `function [outputs, names${derivatives ? ', jacobian' : ''}] = ${name}(inputs)`,
    ...commented('%', [...header, ...usage]),
    '',
    ...indent(body),
    'end',
    ...routines.flatMap(helper),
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

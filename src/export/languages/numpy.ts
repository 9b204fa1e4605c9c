/** A Python module that predicts many rows at once with NumPy. */
import { blockRows, type Dialect, printArrays } from '../arrays/print.ts';
import { call, mathCalls } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { type Routine, routinesOf } from '../plan/routines.ts';
import { INPUT } from '../plan/step.ts';
import { Tables } from '../plan/tables.ts';
import { moduleOf, PYTHON, tableName } from '../python.ts';
import { decimal, indent, list } from '../text.ts';

/** NumPy does not subtract booleans. */
const truth = (test: string) => `(${test}).astype(float)`;

const dialect: Dialect = {
  ...PYTHON,
  calls: {
    ...mathCalls((name) => `np.${name}`),
    tanh: call('_tanh'),
    max: call('np.maximum'),
    min: call('np.minimum'),
    greater: (a, b) => truth(`${a} > ${b}`),
    equal: (a, b) => truth(`${a} == ${b}`),
    orElse: (a, b) => `np.where(np.isnan(${a}), ${b}, ${a})`,
  },
  base: 0,
  table: tableName,
  range: (first, _, after, stride) => `${first}:${after}${stride > 1 ? `:${stride}` : ''}`,
  lines: (array, positions) => `${array}[${positions}]`,
  zeros: (lines) => `np.zeros((${lines}, ${INPUT}.shape[1]))`,
  reduce: (op, value) => `np.${op === 'sumOver' ? 'sum' : 'max'}(${value}, axis=0, keepdims=True)`,
  sums: ({ from, to, weights, biases, units }, windows) => [
    `${to} = ${weights}.reshape(${units}, -1) @ ${from}${windows ? `[${windows.corners}[:, None] + ${windows.window}]` : ''}`,
    ...(biases ? [`${to} += ${biases}`] : []),
    ...(windows ? [`${to} = ${to}.reshape(-1, ${INPUT}.shape[1])`] : []),
  ],
  loop: (counter, count) => `for ${counter} in range(${count}):`,
  statementEnd: '',
};

const IN_BLOCKS = `def _in_blocks(compute, X, width, rows):
    """A few rows at a time stay in the cache and bound the memory. In a block, each row of X is a column."""
    if hasattr(X, "columns") and set(INPUT_NAMES) <= set(X.columns):
        X = X[INPUT_NAMES]
    X = np.asarray(X, dtype=float)
    if X.ndim != 2 or X.shape[1] != len(INPUT_NAMES):
        raise ValueError(f"X must have the shape (rows, {len(INPUT_NAMES)}), in the order of INPUT_NAMES, not {X.shape}")
    results = np.empty((len(X), width))
    for first in range(0, len(X), rows):
        results[first:first + rows] = compute(X[first:first + rows].T.copy()).T
    return results`.split('\n');

const TANH = `def _tanh(z):
    """Within 4e-16 of np.tanh, and twice as fast on processors without AVX-512."""
    e = np.minimum(z, 20.0)
    e += e
    np.exp(e, out=e)
    e += 1.0
    np.divide(-2.0, e, out=e)
    e += 1.0
    return e`.split('\n');

const ABOUT = {
  predict: 'From an array of rows x inputs to one of rows x outputs.',
  jacobian: 'From an array of rows x inputs to the derivatives, as one of rows x outputs x inputs.',
};

export function write(job: Job): Written {
  const [{ inputs, decode }, tables] = [job.operations, new Tables()];
  function define({ name, steps, results }: Routine): string[][] {
    const [result] = results.slice(-1);
    const shape = name === 'jacobian' ? `.reshape(-1, ${decode.size}, ${inputs})` : '';
    const all = [`"""${ABOUT[name]}"""`, `return _in_blocks(_${name}, X, ${result.size}, ${blockRows(steps)})${shape}`];
    const block = [...printArrays(steps, dialect, tables).slice(1), `return ${result.name}`];
    return [
      [`def ${name}(X):`, ...indent(all, PYTHON.indent)],
      [`def _${name}(${INPUT}):`, ...indent(block, PYTHON.indent)],
    ];
  }
  const functions = routinesOf(job, { tablesFrom: 2 }).flatMap(define);
  const constants = tables.all.flatMap(({ name, values, whole }) =>
    list(`${tableName(name)} = np.array([`, Array.from(values, whole ? String : decimal), whole ? '])' : '])[:, None]'),
  );
  const helpers = functions.flat().some((line) => line.includes('_tanh(')) ? [IN_BLOCKS, TANH] : [IN_BLOCKS];
  return moduleOf(job, 'import numpy as np', constants, [...functions, ...helpers]);
}

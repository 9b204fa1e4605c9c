/** One equation for each unit, to read or to carry by hand into any other tool. */
import type { Formula } from '../../core/formula.ts';
import { RAW } from '../../data/encoding.ts';
import { namesOf } from '../columns.ts';
import { equationsOf, isCompound, REQUIRED } from '../equations.ts';
import { call, expression, mathCalls, type Syntax } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import type { Variable } from '../rewrite.ts';
import { commented, fileOf, literal } from '../text.ts';

const calls: Syntax['calls'] = {
  ...mathCalls(),
  max: call('max'),
  min: call('min'),
  greater: (a, b) => `(${a} > ${b})`,
  equal: (a, b) => (a === b ? `present(${a})` : `(${a} == ${b})`),
  orElse: call('ifmissing'),
};

const LEGEND = [
  'A quoted name is a column. A comparison gives 1 or 0. log is the natural logarithm.',
  'ifmissing(a, b) is a, or b where a is missing. present(a) is 1, or 0 where a is missing.',
  `Adding 0 * ${REQUIRED} only makes a result missing where an input is that had no gaps in training.`,
];

export function write({ encoding, operations, header }: Job): Written {
  const [names, functions] = [namesOf(encoding), new Map<string, string>()];
  const print = (node: Formula): string => expression(node, { number: String, variable, calls });
  function variable(leaf: Variable): string {
    if (!isCompound(leaf)) return leaf.name === RAW ? 'z' : leaf.name;
    if (leaf.kind === 'input') return literal(names.inputs[leaf.position]);
    if (leaf.kind === 'call') {
      const name = leaf.name.replaceAll('-', '_');
      if (!functions.has(name)) functions.set(name, print(leaf.body));
      return `${name}(${print(leaf.argument)})`;
    }
    // A sum is always the whole of an equation or of an argument, so it needs no parentheses.
    const values = leaf.of.map(print);
    if (leaf.kind !== 'sum') return leaf.kind === 'sumOver' ? values.join(' + ') : `max(${values.join(', ')})`;
    const term = (weight: number, i: number) =>
      weight ? ` ${weight < 0 ? '-' : '+'} ${Math.abs(weight)} * ${values[i]}` : '';
    return leaf.bias + Array.from(leaf.weights, term).join('');
  }

  const lines: string[] = [];
  const outputs = equationsOf(operations, {
    section: () => lines.push(''),
    define: (name, value) => lines.push(`${name} = ${print(value)}`),
  });
  const named = (name: string) => (encoding.output.task === 'regress' ? literal(name) : `P(${literal(name)})`);
  const results = outputs.map((value, j) => `${named(names.outputs[j])} = ${print(value)}`);
  const definitions = [...functions].flatMap(([name, body]) => (body === `${name}(z)` ? [] : `${name}(z) = ${body}`));
  const preamble = [
    ...commented('#', [...header, '', ...LEGEND]),
    ...(definitions.length > 0 ? ['', ...definitions] : []),
  ];
  return { content: fileOf([...preamble, ...lines, ...results]) };
}

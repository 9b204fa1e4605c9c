/** One equation for each unit, to read or to carry by hand into any other tool. */
import { type Formula, mul, variable } from '../../core/formula.ts';
import { features } from '../../data/encoding.ts';
import { type ActivationName, activations } from '../../network/activations.ts';
import type { Member } from '../../network/network.ts';
import { namesOf } from '../columns.ts';
import { call, expression, mathCalls, type Syntax } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { targetMappings } from '../mappings.ts';
import { commented, fileOf, literal } from '../text.ts';
import { denseOnly, type Unit, unitsOf } from '../units.ts';

const calls: Syntax['calls'] = {
  ...mathCalls(),
  max: call('max'),
  min: call('min'),
  greater: (a, b) => `(${a} > ${b})`,
  equal: (a, b) => (a === b ? `present(${a})` : `(${a} == ${b})`),
  orElse: call('ifmissing'),
};
const print = (node: Formula, value: string) => expression(node, { number: String, variable: () => value, calls });

const LEGEND = [
  'A quoted name is a column. A comparison gives 1 or 0. log is the natural logarithm.',
  'ifmissing(a, b) is a, or b where a is missing. present(a) is 1, or 0 where a is missing.',
];

function weightedSum({ weights, bias }: Unit, from: readonly string[]): string {
  const terms = weights.map((weight, i) =>
    weight ? ` ${weight < 0 ? '-' : '+'} ${Math.abs(weight)} * ${from[i]}` : '',
  );
  return bias + terms.join('');
}

export function write({ model: { encoding, members }, header }: Job): Written {
  const [{ output }, names] = [encoding, namesOf(encoding)];
  const definitions = new Set<string>();
  function activated(activation: ActivationName, sum: string): string {
    const [name, body] = [activation.replaceAll('-', '_'), print(activations[activation](variable('z')), 'z')];
    if (body === 'z') return sum;
    if (body !== `${name}(z)`) definitions.add(`${name}(z) = ${body}`);
    return `${name}(${sum})`;
  }

  const lines: string[] = [];
  function define(prefix: string, values: readonly string[]): string[] {
    lines.push('');
    return values.map((value, index) => {
      lines.push(`${prefix}${index + 1} = ${value}`);
      return `${prefix}${index + 1}`;
    });
  }
  const x = define(
    'x',
    features(encoding).map(({ input, formula }) => print(formula, literal(names.inputs[input]))),
  );
  const forward = (member: Member, network: string) =>
    denseOnly(member, 'A formula').reduce((from, placed, index, layers) => {
      const units = unitsOf(member, placed).map((unit) => activated(placed.layer.activation, weightedSum(unit, from)));
      return define(network + (index === layers.length - 1 ? 'y' : `h${index + 1}_`), units);
    }, x);
  const each = members.map((member, index) => forward(member, members.length > 1 ? `n${index + 1}_` : ''));
  const mean = (j: number) => `(${each.map((own) => own[j]).join(' + ')}) / ${members.length}`;
  const y =
    members.length > 1
      ? define(
          'y',
          each[0].map((_, j) => mean(j)),
        )
      : each[0];

  function probabilities(gain: number): string[] {
    const scores = y.map((own) => print(mul(gain, variable(own)), own));
    lines.push('', `top = max(${scores.join(', ')})`);
    const odds = define(
      'odds',
      scores.map((score) => `exp(${score} - top)`),
    );
    lines.push(`total = ${odds.join(' + ')}`);
    return odds.map((own, j) => `P(${literal(names.outputs[j])}) = ${own} / total`);
  }
  const results =
    output.task === 'regress'
      ? targetMappings(output.targets).map(({ formula }, j) => `${literal(names.outputs[j])} = ${print(formula, y[j])}`)
      : probabilities(output.gain);
  const functions = definitions.size > 0 ? ['', ...definitions] : [];
  return { content: fileOf([...commented('#', [...header, '', ...LEGEND]), ...functions, ...lines, '', ...results]) };
}

/** A function with which a build checks itself on its own chip. */
import type { Case } from '../cases.ts';
import { type Frame, macro, status } from './frame.ts';
import { block, constantArray, forLoop, numberOf } from './syntax.ts';

/** The statements of `NAME_self_test`. A NaN is also tried in `required`, an input that had no gaps. */
export function selfTest(frame: Frame, cases: readonly Case[], required?: number): string[] {
  const { name, type } = frame;
  const [inputs, outputs] = [macro(frame, 'INPUTS'), macro(frame, 'OUTPUTS')];
  const table = (own: string, values: (one: Case) => readonly number[]) =>
    constantArray(type, own, cases.flatMap(values).map(numberOf(type)));
  const shifted = (sign: number) => (own: Case) => own.outputs.map((value, j) => value + sign * own.allowed[j]);
  // MISRA takes a product with 1 for dead code.
  const place = (size: string, { length }: readonly string[], own: string) =>
    `${length > 1 ? `(row * ${size})` : 'row'} + ${own}`;
  const at = place(outputs, frame.names.outputs, 'j');
  const fault = [
    '// This fails where -ffast-math has removed the tests for NaN.',
    `in[${required}] = (${type})NAN;`,
    ...block(`if (${name}_predict(in, out) != ${status(frame, 'INVALID')}) {`, ['failures++;']),
  ];
  return [
    ...table('inputs', (own) => own.inputs),
    ...table('lowest', shifted(-1)),
    ...table('highest', shifted(1)),
    `${type} in[${inputs}];`,
    `${type} out[${outputs}];`,
    'int failures = 0;',
    ...block(forLoop('row', 0, cases.length), [
      ...block(forLoop('i', 0, inputs), [`in[i] = inputs[${place(inputs, frame.names.inputs, 'i')}];`]),
      ...block(`if (${name}_predict(in, out) != ${status(frame, 'OK')}) {`, ['failures++;']),
      ...block(
        forLoop('j', 0, outputs),
        block(`if (!((out[j] >= lowest[${at}]) && (out[j] <= highest[${at}]))) {`, ['failures++;']),
      ),
    ]),
    ...(required === undefined ? [] : fault),
    'return failures;',
  ];
}

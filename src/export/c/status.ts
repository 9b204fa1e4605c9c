/** The check of the inputs that gives a C function's status. */
import { indent } from '../text.ts';
import { type Frame, macro, status } from './frame.ts';
import { block, constantArray, forLoop, INDENT } from './syntax.ts';

/** A static function that gives the status of a row of floating-point inputs. `required` are those that had no gaps. */
export function statusFunction(frame: Frame, required: readonly number[]): string[] {
  const { name, type, names } = frame;
  const eachInput = (item: (input: number) => string) => names.inputs.map((_, input) => item(input));
  const flags = (own: string, set: (input: number) => boolean) =>
    constantArray(
      'int8_t',
      own,
      eachInput((input) => (set(input) ? '1' : '0')),
    );
  const hasGaps = required.length < names.inputs.length;
  const hasCategories = names.categories.some(({ length }) => length > 0);
  const [beyond, invalid] = [status(frame, 'OUT_OF_RANGE'), status(frame, 'INVALID')];
  const check = [
    `int own = ${beyond};`,
    ...block('if ((in[i] >= lowest[i]) && (in[i] <= highest[i])) {', [`own = ${status(frame, 'OK')};`]),
    ...(hasCategories
      ? block(`if ((whole[i] != 0) && (floor${type === 'float' ? 'f' : ''}(in[i]) < in[i])) {`, [`own = ${beyond};`])
      : []),
    ...block(`if (${hasGaps ? '(gaps[i] == 0) && (isfinite(in[i]) == 0)' : 'isfinite(in[i]) == 0'}) {`, [
      `own = ${invalid};`,
    ]),
    ...(hasGaps ? block('if ((gaps[i] != 0) && (isnan(in[i]) != 0)) {', [`own = ${status(frame, 'OK')};`]) : []),
    ...block('if (own > status) {', ['status = own;']),
  ];
  const body = [
    ...constantArray(
      type,
      'lowest',
      eachInput((input) => macro(frame, `IN_${input}_MIN`)),
    ),
    ...constantArray(
      type,
      'highest',
      eachInput((input) => macro(frame, `IN_${input}_MAX`)),
    ),
    ...(hasCategories ? flags('whole', (input) => names.categories[input].length > 0) : []),
    ...(hasGaps ? flags('gaps', (input) => !required.includes(input)) : []),
    `int status = ${status(frame, 'OK')};`,
    ...block(forLoop('i', 0, macro(frame, 'INPUTS')), check),
    'return status;',
  ];
  return [`static int ${name}_status(const ${type} *in)`, ...block('{', body)];
}

/** Runs `body` unless an input is invalid, in which case all `results` are NaN. */
export function withStatus(frame: Frame, results: readonly { name: string; size: number }[], body: readonly string[]) {
  const nan = `(${frame.type})NAN`;
  const spoil = results.flatMap(({ name, size }) => block(forLoop('i', 0, size), [`${name}[i] = ${nan};`]));
  return [
    `const int status = ${frame.name}_status(in);`,
    `if (status == ${status(frame, 'INVALID')}) {`,
    ...indent(spoil, INDENT),
    ...block('} else {', body),
    'return status;',
  ];
}

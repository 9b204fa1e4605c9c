/** A Fortran 2008 module of pure procedures. */
import { InputError } from '../../core/errors.ts';
import { namesOf } from '../columns.ts';
import { call, mathCalls } from '../expression.ts';
import type { Job, Written } from '../language.ts';
import { type Dialect, printLoops } from '../loops/print.ts';
import { programOf } from '../loops/program.ts';
import { type Routine, routinesOf } from '../plan/routines.ts';
import { INPUT, JACOBIAN, OUTPUT, type Table } from '../plan/step.ts';
import { Tables } from '../plan/tables.ts';
import { commented, decimal, fileOf, indent, UNSEEN } from '../text.ts';

/** The standard allows lines of 132 characters, and 255 continuations of one. */
const [LINE, VALUES_IN_STATEMENT, CHARACTERS_IN_LINE] = [120, 400, 24];

const real = (value: number) => `${decimal(value)}_dp`;
const truth = (test: string) => `merge(${real(1)}, ${real(0)}, ${test})`;

const dialect: Dialect = {
  // Two signs may not meet.
  number: (value) => (value < 0 ? `(${real(value)})` : real(value)),
  calls: {
    ...mathCalls(),
    max: call('max'),
    min: call('min'),
    greater: (a, b) => truth(`${a} > ${b}`),
    // Compilers warn of == between reals.
    equal: (a, b) => truth(a === b ? `.not. ieee_is_nan(${a})` : `abs(${a} - ${b}) <= ${real(0)}`),
    orElse: (a, b) => `merge(${b}, ${a}, ieee_is_nan(${a}))`,
  },
  element: (name, index) => `${name}(${index})`,
  assign: (target, value) => `${target} = ${value}`,
  loop: (counter, from, to) => `do ${counter} = ${from}, ${/^\d+$/.test(to) ? Number(to) - 1 : `${to} - 1`}`,
  loopEnd: ['end do'],
  comment: '!',
  indent: '  ',
};

/** Breaks a long line at its spaces. It must hold no text. */
function continued(line: string): string[] {
  if (line.length <= LINE) return [line];
  const margin = ' '.repeat(line.search(/\S/));
  const pieces = line.trimStart().match(new RegExp(`\\S.{0,${LINE - margin.length - 8}}(?= |$)`, 'g')) ?? [];
  return pieces.map((piece, i) => `${margin}${i > 0 ? '    ' : ''}${piece}${i < pieces.length - 1 ? ' &' : ''}`);
}

const declare = (type: string, names: readonly string[]) =>
  names.length > 0 ? [`${type} :: ${names.join(', ')}`] : [];
/** Arrays count from 0 here, which a caller does not notice. */
const array = (name: string, size: number) => `${name}(0:${size - 1})`;

function tableLines({ name, values, whole }: Table): string[] {
  const items = Array.from(values, whole ? String : real);
  const lines = declare(`${whole ? 'integer' : 'real(dp)'}, save`, [array(name, items.length)]);
  for (let first = 0; first < items.length; first += VALUES_IN_STATEMENT) {
    const own = items.slice(first, first + VALUES_IN_STATEMENT);
    lines.push(`data ${name}(${first}:${first + own.length - 1}) / ${own.join(', ')} /`);
  }
  return lines;
}

/** A string in pieces that each fit on a line. */
function stringPieces(text: string): string[] {
  const bytes = (character: string) => Array.from(new TextEncoder().encode(character), (byte) => `char(${byte})`);
  const pieces = text.split(new RegExp(`(${UNSEEN.source})`, 'u')).flatMap((part, i) => {
    const plain = part.match(new RegExp(`.{1,${CHARACTERS_IN_LINE}}`, 'gu')) ?? [];
    return i % 2 ? bytes(part).join(' // ') : plain.map((piece) => `'${piece.replaceAll("'", "''")}'`);
  });
  return pieces.length > 0 ? pieces : ["''"];
}

/** `texts` are keyed by the condition that chooses them. */
function textFunction(name: string, parameters: string, texts: readonly (readonly [string, string])[]): string[] {
  const choices = texts.flatMap(([condition, text]) =>
    `if (${condition}) text = ${stringPieces(text)
      .join(' // &\n    ')
      .replace(/^(?=.{40})/, '&\n    ')}`.split('\n'),
  );
  const body = [
    `integer, intent(in) :: ${parameters}`,
    'character(len=:), allocatable :: text',
    "text = ''",
    ...choices,
  ];
  return [`pure function ${name}(${parameters}) result(text)`, ...indent(body), 'end function'];
}

function subroutine({ name, operations }: Job, { name: own, steps }: Routine, tables: Tables): string[] {
  const [{ inputs, decode, required }, { body, buffers, scalars, counters }] = [operations, programOf(steps)];
  const sloped = own === 'jacobian';
  const results = [OUTPUT, ...(sloped ? ['derivatives'] : [])];
  const needed = () => tables.nameOf({ name: 'required', values: required, whole: true });
  const fault = () => [
    '',
    '! NaN in a column that had no gaps gives NaN',
    `if (.not. all(ieee_is_finite(${INPUT}(${needed()})))) then`,
    ...indent([...results.map((result) => `${result} = ieee_value(${real(0)}, ieee_quiet_nan)`), 'return']),
    'end if',
  ];
  const locals = [...buffers, ...(sloped ? [[JACOBIAN, decode.size * inputs] as const] : [])];
  const statements = [
    ...declare('real(dp), intent(in)', [array(INPUT, inputs)]),
    ...declare('real(dp), intent(out)', [array(OUTPUT, decode.size)]),
    ...declare('real(dp), intent(out)', sloped ? [`derivatives(${decode.size}, ${inputs})`] : []),
    ...declare('real(dp)', [...locals.map(([local, size]) => array(local, size)), ...scalars]),
    ...declare('integer', [...counters]),
    ...(required.length > 0 ? fault() : []),
    ...printLoops(body, dialect, tables),
    ...(sloped ? [`derivatives = transpose(reshape(${JACOBIAN}, [${inputs}, ${decode.size}]))`] : []),
  ];
  return [
    ...(sloped ? ['! derivatives(j, i) is that of output j with respect to input i.'] : []),
    '! It is recursive so that its arrays are on the stack, and threads can share it.',
    `pure recursive subroutine ${name}_${own}(${[INPUT, ...results].join(', ')})`,
    ...indent(statements),
    'end subroutine',
  ];
}

export function write(job: Job): Written {
  const [{ name, header }, { inputs, outputs, categories }, tables] = [job, namesOf(job.encoding), new Tables()];
  const routines = routinesOf(job, { checked: true });
  const subroutines = routines.flatMap((routine) => ['', ...subroutine(job, routine, tables)]);
  const numbered = (texts: readonly string[], also = '', first = 1) =>
    texts.map((text, i) => [`${also}i == ${i + first}`, text] as const);
  const lookUps = {
    input_name: ['i', numbered(inputs)],
    output_name: ['i', numbered(outputs)],
    category: ['column, i', categories.flatMap((own, column) => numbered(own, `column == ${column + 1} .and. `, 0))],
  } as const;
  const offered = Object.entries(lookUps).filter(([, [, texts]]) => texts.length > 0);
  const publicNames = [...routines.map((own) => own.name), ...offered.map(([own]) => own)];
  const code = [
    'use, intrinsic :: iso_fortran_env, only: dp => real64',
    'use, intrinsic :: ieee_arithmetic',
    'implicit none',
    'private',
    ...publicNames.map((own) => `public :: ${name}_${own}`),
    `integer, parameter, public :: ${name}_inputs = ${inputs.length}, ${name}_outputs = ${outputs.length}`,
    '',
    ...tables.all.flatMap(tableLines),
  ];
  const words = [...code, ...subroutines].filter((line) => !/^\s*(!|data )/.test(line)).join(' ');
  if (new RegExp(`\\b${name}\\b`, 'i').test(`${words} text column i char`))
    throw new InputError(`The Fortran module needs the name "${name}" for itself. Choose another --name.`);
  const content = fileOf([
    ...commented('!', [...header, 'Inputs and outputs count from 1, and category indices from 0.']),
    '',
    `module ${name}`,
    ...indent(code).flatMap(continued),
    '',
    'contains',
    ...indent(subroutines).flatMap(continued),
    ...indent(
      offered.flatMap(([own, [parameters, texts]]) => ['', ...textFunction(`${name}_${own}`, parameters, texts)]),
    ),
    'end module',
  ]);
  return { content };
}

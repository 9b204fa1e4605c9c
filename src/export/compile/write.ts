/** Compiled forms as a C export: the checks of the inputs, and a call for each output. */

import { type Body, type Frame, macro, status } from '../c/frame.ts';
import { block, INDENT, numberOf } from '../c/syntax.ts';
import { rangesOf } from '../columns.ts';
import { indent } from '../text.ts';
import { bytesOf, isFixed } from './arithmetic.ts';
import type { Cost, Form } from './form.ts';
import { categoryCount, inputsRead, type Setting } from './tasks.ts';

/** For each combination of categories, a form for each target. */
export type Forms = readonly (readonly Form[])[];

export function frameCost({ encoding, type }: Setting): Cost {
  const { length } = encoding.inputs;
  const [code, operations] = isFixed(type) ? [24, 2] : [50, 4];
  return { data: 2 * length * bytesOf(type), code: 12 + code * length, operations: operations * length };
}

function clamp(frame: Frame, input: number, isCategory: boolean): string[] {
  const [x, beyond] = [`x${input}`, `status = ${status(frame, 'OUT_OF_RANGE')};`];
  const limit = (end: string, sign: string) => {
    const bound = macro(frame, `IN_${input}_${end}`);
    return block(`if (${x} ${sign} ${bound}) {`, [`${x} = ${bound};`, beyond]);
  };
  return [
    `${frame.type} ${x} = in[${input}];`,
    ...limit('MIN', '<'),
    ...limit('MAX', '>'),
    ...(isCategory && !isFixed(frame.type) ? block(`if ((${frame.type})(int32_t)${x} < ${x}) {`, [beyond]) : []),
  ];
}

/** The shortest checks, for a lone number whose forms pass NaN on. */
const loneNumber = (frame: Frame, calls: readonly string[]) => [
  '// Infinity becomes NaN, which fails every comparison and comes out as it went in.',
  `${frame.type} x0 = in[0] + (in[0] - in[0]);`,
  `int status = ${status(frame, 'OUT_OF_RANGE')};`,
  `if (x0 < ${macro(frame, 'IN_0_MIN')}) {`,
  `${INDENT}x0 = ${macro(frame, 'IN_0_MIN')};`,
  `} else if (x0 <= ${macro(frame, 'IN_0_MAX')}) {`,
  `${INDENT}status = ${status(frame, 'OK')};`,
  `} else if (x0 > ${macro(frame, 'IN_0_MAX')}) {`,
  `${INDENT}x0 = ${macro(frame, 'IN_0_MAX')};`,
  ...block('} else {', [`status = ${status(frame, 'INVALID')};`]),
  ...calls,
];

export function bodyOf({ encoding, type }: Setting, frame: Frame, forms: Forms): Body {
  const { numbers, categories } = inputsRead(encoding);
  const nameOf = (variant: number, target: number) =>
    `${frame.name}_out${target}${forms.length > 1 ? `_case${variant}` : ''}`;
  const calls = (variant: number) =>
    forms[variant].map((_, j) => `out[${j}] = ${nameOf(variant, j)}(${numbers.map((at) => `x${at}`).join(', ')});`);
  const index = categories
    .map((at) => `(int32_t)x${at}`)
    .reduce((all, own, i) => (i === 0 ? own : `((${all}) * ${categoryCount(encoding, categories[i])}) + ${own}`), '');
  const cases = forms.flatMap((_, variant) => [
    variant < forms.length - 1 ? `case ${variant}:` : 'default:',
    ...indent([...calls(variant), 'break;'], INDENT),
  ]);
  const unread = encoding.inputs.flatMap((_, at) => ([...numbers, ...categories].includes(at) ? [] : `(void)x${at};`));
  const work = [
    ...encoding.inputs.flatMap(({ kind }, at) => clamp(frame, at, kind === 'category')),
    ...unread,
    ...(forms.length > 1 ? block(`switch (${index}) {`, cases) : calls(0)),
  ];
  const checked = [
    '// 0, unless an input is NaN or infinite.',
    `const ${type} fault = ${encoding.inputs.map((_, at) => `(in[${at}] - in[${at}])`).join(' + ')};`,
    `if (fault == ${numberOf(type)(0)}) {`,
    ...indent(work, INDENT),
    ...block('} else {', [
      ...rangesOf(encoding).outputs.map((_, j) => `out[${j}] = fault;`),
      `status = ${status(frame, 'INVALID')};`,
    ]),
  ];
  const isLone = !isFixed(type) && encoding.inputs.length === 1 && forms[0].every(({ keepsNaN }) => keepsNaN);
  const statements = isLone
    ? loneNumber(frame, calls(0))
    : [`int status = ${status(frame, 'OK')};`, ...(isFixed(type) ? work : checked)];
  return {
    definitions: forms
      .flatMap((own, variant) => own.flatMap((form, j) => ['', ...form.code(nameOf(variant, j))]))
      .slice(1),
    functions: { predict: [...statements, 'return status;'] },
  };
}

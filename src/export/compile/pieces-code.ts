/** Pieces of polynomial as a form of code. */

import { roundUp, sum } from '../../core/arrays.ts';
import { counted } from '../../core/words.ts';
import { block, type NumberType, numberOf } from '../c/syntax.ts';
import { bytesOf, isFixed, staticFunction, storedType } from './arithmetic.ts';
import type { Form } from './form.ts';
import type { Format, Piece } from './piece-formats.ts';

const DEGREES = ['straight', 'quadratic', 'cubic', 'quartic', 'quintic', 'sextic', 'septic'];

/** Among more pieces, halving finds the right one sooner than a walk does. */
const MOST_WALKED = 14;

function search(count: number) {
  const pointer = (index: string | number) => `const piece_t *piece = &pieces[${index}];`;
  if (count === 1) return { lines: [pointer(0)], code: 4, operations: 0 };
  if (count <= MOST_WALKED)
    return {
      lines: [pointer(count - 1), ...block('while (x < piece->from) {', ['piece--;'])],
      code: 24,
      operations: count,
    };
  const lines = [
    pointer(0),
    `int32_t left = ${count};`,
    ...block('while (left > 1) {', [
      'const int32_t half = left >> 1;',
      ...block('if (x >= piece[half].from) {', ['piece = &piece[half];']),
      'left -= half;',
    ]),
  ];
  return { lines, code: 40, operations: 3 * Math.ceil(Math.log2(count)) };
}

export function piecesForm(type: NumberType, format: Format, degree: number, pieces: readonly Piece[]): Form {
  const number = numberOf(type);
  const columns = {
    from: pieces.map(({ from }) => [from]),
    base: pieces.map(({ base }) => [base]),
    terms: pieces.map(({ terms }) => [...terms, ...new Array(degree - terms.length).fill(0)]),
    ...(isFixed(type) && { gain: pieces.map(({ gain = 0 }) => [gain]), shift: pieces.map(({ shift = 0 }) => [shift]) }),
  };
  // The widest first, so that there is no padding between them.
  const fields = Object.entries(columns)
    .map(([name, rows]) => ({ name, rows, type: storedType(type, rows.flat()), isList: name === 'terms' }))
    .sort((a, b) => bytesOf(b.type) - bytesOf(a.type));
  const size = roundUp(sum(fields.map(({ type, rows }) => bytesOf(type) * rows[0].length)), bytesOf(fields[0].type));
  const [finding, computing] = [search(pieces.length), format.cost(degree)];
  const record = (at: number) =>
    fields
      .map(({ rows, isList }) => (isList ? `{${rows[at].map(number).join(', ')}}` : number(rows[at][0])))
      .join(', ');
  return {
    description: counted(pieces.length, `${DEGREES[degree - 1]} piece`),
    cost: {
      data: size * pieces.length,
      code: finding.code + computing.code,
      operations: finding.operations + computing.operations,
    },
    keepsNaN: true,
    run(inputs) {
      let [at, left] = [0, pieces.length];
      for (let half = left >> 1; left > 1; left -= half, half = left >> 1)
        if (inputs[0] >= pieces[at + half].from) at += half;
      return format.output(pieces[at], inputs[0]);
    },
    code: (name) => [
      ...block(
        'typedef struct {',
        fields.map((own) => `${own.type} ${own.name}${own.isList ? `[${degree}]` : ''};`),
      ).with(-1, `} ${name}_piece;`),
      '',
      ...staticFunction(
        type,
        name,
        ['x'],
        [
          ...block(
            `static const ${name}_piece pieces[${pieces.length}] = {`,
            pieces.map((_, at) => `{${record(at)}},`),
          ).with(-1, '};'),
          ...finding.lines.map((line) => line.replace('piece_t', `${name}_piece`)),
          ...format.statements(degree),
        ],
      ),
    ],
  };
}

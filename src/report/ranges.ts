import type { Encoding, InputEncoding, NumberTarget } from '../data/encoding.ts';
import { type Content, html, section, table } from './page.ts';
import { namedAll, numberText, QUOTED } from './text.ts';

const MOST_COLUMNS = 40;

/** Where the model may be used. `transforms` has a formula for each column that has one. */
export function rangeSection({ inputs, output }: Encoding, transforms: Readonly<Record<string, string>>): Content {
  const hasTransforms = Object.keys(transforms).length > 0;
  const line = (column: InputEncoding | NumberTarget) => [
    column.name,
    'categories' in column
      ? namedAll(column.categories, 24)
      : html`<nobr>${numberText(column, column.min)}</nobr> to <nobr>${numberText(column, column.max)}</nobr>`,
    ...(hasTransforms
      ? [Object.hasOwn(transforms, column.name) ? transforms[column.name].replace(QUOTED, 'x') : '–']
      : []),
  ];
  const lines = [inputs, output.task === 'regress' ? output.targets : []].map((own) =>
    own.slice(0, MOST_COLUMNS).map(line),
  );
  const more = inputs.length > MOST_COLUMNS && ` The first ${MOST_COLUMNS} of ${inputs.length} inputs are listed.`;
  const about = hasTransforms && ' The model applies the transforms itself: give it values in the units of the table.';
  return section(
    'Where the model holds',
    html`<p>The errors above say nothing about inputs outside these ranges.${about}${more}</p>`,
    table(['Column', 'Trained on', ...(hasTransforms ? ['Transform of its value x'] : [])], lines.flat()),
  );
}

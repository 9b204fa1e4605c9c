import type { Encoding, InputEncoding, NumberTarget } from '../data/encoding.ts';
import { type Content, html, section, table } from './page.ts';
import { named, namedAll, numberText, QUOTED } from './text.ts';

const MOST_COLUMNS = 40;

/** What holds by construction, as sentences. */
function constraintsOf({ inputs, output }: Encoding): string[] {
  const moves = Object.entries({ falls: 1, rises: -1 }).flatMap(([never, trend]) => {
    const names = inputs.filter((input) => input.kind === 'number' && input.trend === trend).map(({ name }) => name);
    return names.length > 0 ? `Within them, no prediction ${never} as ${namedAll(names, 12)} rises.` : [];
  });
  const targets = output.task === 'regress' ? output.targets.filter(({ classes }) => !classes) : [];
  const bounds = targets.slice(0, MOST_COLUMNS).flatMap(({ name, atLeast, atMost }) => {
    const ends = Object.entries({ below: atLeast, above: atMost }).filter(([, end]) => end !== undefined);
    return ends.length > 0 ? `${named(name)} is never predicted ${ends.map((end) => end.join(' ')).join(' or ')}.` : [];
  });
  return [...moves, ...bounds];
}

/** Where the model may be used. `transforms` has a formula for each column that has one. */
export function rangeSection({ inputs, output }: Encoding, transforms: Readonly<Record<string, string>>): Content {
  const constraints = constraintsOf({ inputs, output });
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
    constraints.length > 0 && html`<p>${constraints.join(' ')}</p>`,
    table(['Column', 'Trained on', ...(hasTransforms ? ['Transform of its value x'] : [])], lines.flat()),
  );
}

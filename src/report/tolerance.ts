/** Where a tolerance holds, and where it does not. */
import { counted } from '../core/words.ts';
import { abreast, chart } from './chart/chart.ts';
import { errorMap, residualChart } from './errors.ts';
import { type Content, html, note, section } from './page.ts';
import { rowList, worstFirst } from './row-list.ts';
import { errorText, named } from './text.ts';
import { describeRows, errorsOf, inputsInUse, numbersInUse, type Sample, targetOf, type View } from './view.ts';

const MOST_LISTED = 20;

export function toleranceSection(view: View, targets: readonly number[], ranked: readonly number[]): Content {
  const { encoding, tolerance, relative, rows, judged } = view;
  if (tolerance === undefined) return false;
  const numbers = numbersInUse(encoding);
  const isMap = numbers.length === 2 && inputsInUse(encoding).length === 2;
  const parts = targets.map((target) => {
    const beyond = (sample: Sample) =>
      errorsOf(sample, target, relative).filter((error) => Math.abs(error) > tolerance).length;
    const counts = [...new Set([rows, judged])].map((own) => `${beyond(own) || 'none'} of the ${describeRows(own)}`);
    const missed = beyond(rows) > 0 ? rows : judged;
    const listed = worstFirst(view, missed, target).slice(0, Math.min(MOST_LISTED, beyond(missed)));
    const across = residualChart(
      view,
      target,
      missed,
      ranked.find((position) => numbers.includes(position)),
    );
    return [
      html`<p>${named(targetOf(encoding, target).name)} is off by more than ${errorText(tolerance, relative)} on
${counts.join(', and on ')}.</p>`,
      abreast([
        chart({ ...across, title: 'The errors beside the tolerance.', about: `On ${describeRows(missed)}.` }),
        isMap && listed.length > 0 && chart(errorMap(view, target, missed, tolerance)),
      ]),
      listed.length > 0 && [
        note(
          `The ${listed.length < beyond(missed) ? 'worst ' : ''}${counted(listed.length, `${missed.kind} row`)} beyond it:`,
        ),
        rowList(view, missed, target, listed, ranked),
      ],
    ];
  });
  return section('The tolerance', parts);
}

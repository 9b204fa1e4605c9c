/** Results in plain words. */
import type { Evaluation } from '../api/evaluation.ts';
import { heldOutRemarks } from '../api/held-out.ts';
import type { Summary } from '../api/result.ts';
import { argMax, largest, sum } from '../core/arrays.ts';
import { capitalised, counted, describeNetworks, figure, listed, percent, quoted } from '../core/words.ts';

export const labelled = (label: string, lines: readonly string[]): string[] =>
  lines.map((line, index) => `${(index === 0 ? `${label}:` : '').padEnd(12)}${line}`);

/** With more targets, a line for each would not fit on a screen. */
export const MOST_TARGETS = 4;
const MOST_LISTED = 20;

export function errorLines(errors: Evaluation, relative = false): string[] {
  const rates = Object.entries(errors.errorRates ?? {}).sort((a, b) => b[1] - a[1]);
  const each = abridged(
    rates.map(([name, rate]) => `${quoted(name)} ${percent(rate)}`),
    MOST_TARGETS,
  );
  if (errors.errorRate !== undefined)
    return [`${percent(errors.errorRate)} of ${each ? `labels wrong (${each})` : 'rows wrong'}`];
  const show = relative ? percent : figure;
  const line = (what: string, rmse: number, mae: number, worst: number) =>
    `${what}: RMSE ${show(rmse)}, mean error ${show(mae)}, worst ${show(worst)}`;
  const names = Object.keys(errors.rmse);
  if (names.length <= MOST_TARGETS)
    return names.map((name) => line(quoted(name), errors.rmse[name], errors.mae[name], errors.maxError[name]));
  const [rmse, mae, worst] = [errors.rmse, errors.mae, errors.maxError].map((measure) => Object.values(measure));
  const overall = line(
    `Over ${names.length} targets`,
    Math.hypot(...rmse) / Math.sqrt(names.length),
    sum(mae) / names.length,
    largest(worst),
  );
  return [`${overall} (in ${quoted(names[argMax(worst)])})`];
}

const abridged = (items: readonly string[], most = MOST_LISTED) =>
  items.slice(0, most).join(', ') + (items.length > most ? ` … (--json lists all ${items.length})` : '');

/** An error at new settings that is this many times that at known ones is worth telling apart from it. */
const WELL_ABOVE = 1.5;

function isWellAbove(fresh: Evaluation, known: Evaluation): boolean {
  if (fresh.errorRate !== undefined) return fresh.errorRate > WELL_ABOVE * (known.errorRate ?? 0);
  return Object.entries(fresh.rmse).some(([name, rmse]) => rmse > WELL_ABOVE * (known.rmse?.[name] ?? 0));
}

export function summaryLines(summary: Summary): string[] {
  const { training, heldOut, known, discounted, relative, noBetter, recall } = summary;
  const errors = (label: string, found?: Evaluation, remark = '') =>
    found
      ? labelled(
          label,
          errorLines(found, relative).map((line) => line + remark),
        )
      : [];
  const transforms = Object.values(summary.transforms);
  const baseline = summary.task === 'classify' ? 'the commonest class' : 'the mean';
  const without = summary.kept ? ' (without the discounted rows)' : '';
  const recalls = Object.entries(recall ?? {})
    .sort((a, b) => a[1] - b[1])
    .map(([name, share]) => `${quoted(name)} ${percent(share)}`);
  const isSplit = heldOut && known && isWellAbove(heldOut, known);
  return [
    ...labelled(summary.task === 'classify' ? 'Classes of' : 'Target', [listed(summary.targets, 6)]),
    ...labelled('Inputs', [`${listed(summary.inputs)} (${counted(summary.rows, 'row')})`]),
    ...labelled('Transforms', transforms.length > 0 ? [abridged(transforms, 12)] : []),
    ...labelled('Network', [`${describeNetworks(summary.networks)} (${counted(summary.weights, 'weight')})`]),
    ...errors('Training', summary.kept, without),
    ...errors(summary.kept ? 'All rows' : 'Training', training),
    ...errors('Held out', heldOut, (isSplit ? ' at new settings' : '') + without),
    ...errors('Known', isSplit ? known : undefined, ` at settings like the table's${without}`),
    ...errors('Latest', summary.latest, ' on the latest rows, from the earlier ones'),
    ...errors('Baseline', summary.baseline, ` by always answering ${baseline}`),
    ...labelled(
      'Verdict',
      noBetter.length > 0 ? [`The model is no better than ${baseline}, for ${listed(noBetter, 6)}.`] : [],
    ),
    ...labelled('Recall', recalls.length > 0 ? [`${abridged(recalls, 10)} of held-out rows`] : []),
    ...errors('Linear fit', summary.linear, ' (held out)'),
    ...labelled('Split', summary.split ? [summary.split, ...heldOutRemarks(summary)] : []),
    ...(discounted ? labelled('Discounted', [abridged(discounted) || 'no rows']) : []),
    ...labelled('Stopped', [capitalised(summary.stopReason)]),
    ...labelled('Notes', [...summary.notes]),
  ];
}

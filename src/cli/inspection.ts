/** A model's inspection in plain words. */
import { rankedFor, type Sensitivity } from '../analysis/sensitivity.ts';
import type { Inspection, Sobol } from '../api/inspect.ts';
import { capitalised, counted, describeNetworks, figure, listed, percent, quoted } from '../core/words.ts';
import type { NumberInput, NumberTarget } from '../data/encoding.ts';
import { errorLines, labelled, MOST_TARGETS } from './summary.ts';

const MOST_INPUTS = 20;

const abridged = (lines: readonly string[]) =>
  lines.length > MOST_INPUTS ? [...lines.slice(0, MOST_INPUTS), `… (--json lists all ${lines.length})`] : lines;

const range = ({ name, min, max }: { name: string; min: number; max: number }) =>
  `${quoted(name)}: ${figure(min, 6)} to ${figure(max, 6)}`;

const trend = (input: NumberInput) => (input.trend ? `, ${input.trend > 0 ? 'increasing' : 'decreasing'}` : '');
const bounds = ({ atLeast, atMost }: NumberTarget) =>
  (atLeast === undefined ? '' : `, at least ${atLeast}`) + (atMost === undefined ? '' : `, at most ${atMost}`);

/** Text from a file, with its control characters made visible. */
const visible = (text: string) => quoted(text).slice(1, -1);

function sobolLines({ indices, warnings }: Sobol): string[] {
  const share = (value: number, error: number) => `${value.toFixed(3)} ± ${Math.max(error, 0.001).toFixed(3)}`;
  const lines = Object.entries(indices).flatMap(([target, byInput]) => [
    `Shares of the variance of ${quoted(target)}, with inputs independent and even over their ranges`,
    ...abridged(
      Object.entries(byInput)
        .sort((a, b) => b[1].total - a[1].total)
        .map(
          ([name, { first, firstError, total, totalError }]) =>
            `  first-order ${share(first, firstError)}, total ${share(total, totalError)}: ${quoted(name)}`,
        ),
    ),
  ]);
  return [...labelled('Sobol', lines), ...labelled('Warning', warnings)];
}

function influenceLines(ranking: readonly Sensitivity[], output: Inspection['output']): readonly string[] {
  const lines = (own: readonly Sensitivity[], indent = '') =>
    abridged(own.map(({ name, share }) => `${indent}${quoted(name)}: ${percent(share)}`));
  if (output.task === 'classify' || output.targets.length === 1 || ranking.length === 0) return lines(ranking);
  if (output.targets.length > MOST_TARGETS)
    return [
      `On all ${output.targets.length} targets together (--json has the effects on each)`,
      ...lines(ranking, '  '),
    ];
  return output.targets.flatMap(({ name }, j) => [`On ${quoted(name)}`, ...lines(rankedFor(ranking, j), '  ')]);
}

export function inspectionLines(inspection: Inspection): string[] {
  const { inputs, output, options, heldOut, sensitivities = [], diagnoses = [], notes = [] } = inspection;
  const relative = options.relative === true;
  const inputLines = inputs.map((input) =>
    input.kind === 'number' ? range(input) + trend(input) : `${quoted(input.name)}: ${listed(input.categories)}`,
  );
  const targetLines =
    output.task === 'regress'
      ? output.targets.map((own) =>
          own.classes ? `${quoted(own.name)}: ${listed(own.classes)}` : range(own) + bounds(own),
        )
      : [`${quoted(output.name)}: ${listed(output.classes)}`];
  return [
    ...labelled('Network', [`${describeNetworks(inspection.networks)} (${counted(inspection.weights, 'weight')})`]),
    ...labelled('Inputs', abridged(inputLines)),
    ...labelled('Target', abridged(targetLines)),
    ...labelled('Fitted', [
      `on ${counted(inspection.rows, 'row')} with ${JSON.stringify(options)} (${visible(inspection.kernels)})`,
    ]),
    ...labelled('Training', errorLines(inspection.training, relative)),
    ...labelled('Held out', heldOut ? errorLines(heldOut, relative) : []),
    ...labelled('Stopped', [capitalised(visible(inspection.stop.message))]),
    ...labelled('Influence', influenceLines(sensitivities, output)),
    ...(inspection.sobol ? sobolLines(inspection.sobol) : []),
    ...diagnoses.flatMap(({ findings }, index) =>
      labelled(diagnoses.length > 1 ? `Network ${index + 1}` : 'Findings', findings),
    ),
    ...labelled('Notes', notes),
  ];
}

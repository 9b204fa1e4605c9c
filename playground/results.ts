/** The table's preview, and the tabs for the fit that belongs to the form. */

import { evaluationOf } from '../src/api/evaluation.ts';
import { indices } from '../src/core/arrays.ts';
import { counted, describeNetworks } from '../src/core/words.ts';
import { describeTransforms, targetNames } from '../src/data/encoding.ts';
import type { Column } from '../src/data/table.ts';
import { describeNetwork, liveWeights } from '../src/network/network.ts';
import { html, note, table } from '../src/report/page.ts';
import { rangeSection } from '../src/report/ranges.ts';
import { dateText, namedAll } from '../src/report/text.ts';
import { button, byId, drawn, make, save } from './dom.ts';
import { exportTool } from './export.ts';
import { chosenFor, partOf } from './form.ts';
import { ROLES, type Role } from './labels.ts';
import { race } from './live.ts';
import { optimiseTool } from './optimise.ts';
import { evaluationTable } from './outputs.ts';
import { fileTool } from './predict-file.ts';
import { Sliders } from './sliders.ts';
import { type Fit, fitOf, follow, type State, update } from './state.ts';
import { noteList, reworded } from './words.ts';

const PREVIEW = { rows: 8, columns: 40 };
const TABS = { table: 'Table', check: 'Check', predict: 'Predict', optimise: 'Optimise', export: 'Export' };

function cellText(column: Column, row: number): string {
  if (column.kind === 'text') return column.texts[column.codes[row]];
  const { values, words, isDate } = column;
  if (Number.isNaN(values[row])) return words?.texts[words.codes[row]] ?? '';
  return isDate ? dateText(values[row], Number.isInteger(values[row]) ? 1 : 0) : String(values[row]);
}

function preview({ data, plan, columns }: State): Node[] {
  if (!data || !plan) return [];
  const { rows, columns: all, notes } = data.table;
  const shown = all.slice(0, PREVIEW.columns);
  const heads = shown.map(({ name }, at) => {
    const part = ROLES[chosenFor(columns, ROLES, at) as Role]?.toLowerCase() ?? partOf(plan, data.table, name);
    return html`<b>${name}</b><br>${part}`;
  });
  const lines = Array.from(indices(Math.min(rows, PREVIEW.rows)), (row) => [
    data.table.placeOf(row),
    ...shown.map((column) => cellText(column, row)),
  ]);
  const about = note(
    `${lines.length} of ${counted(rows, 'row')}, and ${shown.length} of ${counted(all.length, 'column')}.`,
  );
  return [drawn([table(['', ...heads], lines), about]), noteList(plan.prepared?.notes ?? notes)];
}

/** The verdict, and the rest of the report. The technical details stay in the download. */
function partsOfReport(page: string): Node[][] {
  const { body } = new DOMParser().parseFromString(page, 'text/html');
  for (const part of body.querySelectorAll('h1, .technical')) part.remove();
  for (const message of body.querySelectorAll('.message')) message.textContent = reworded(message.textContent);
  const [verdict, ...rest] = body.children;
  return [[verdict], rest];
}

/** A saved model has no rows to draw, but remembers its errors and ranges. */
function partsOfSaved({ model: { data } }: Fit): Node[][] {
  const { encoding, members, provenance } = data;
  const { heldOutErrors, trainingErrors, options, rows, stop } = provenance;
  const [errors, on] = heldOutErrors
    ? [heldOutErrors, 'held-out rows']
    : [trainingErrors, 'training rows, which flatter it'];
  const size = `${describeNetworks(members.map(({ network }) => describeNetwork(network)))} (${counted(liveWeights(members), 'weight')})`;
  const isMissed = stop.code === 'tolerance-not-met';
  const verdict = html`<div class="verdict ${isMissed && 'bad'}"><p>A saved model of ${namedAll(targetNames(encoding))}${isMissed && ', which missed its tolerance'}.</p>
<p>It is ${size}, fitted to ${counted(rows, 'row')}. To check it on new rows, open them under “Predict”.</p></div>`;
  const found = evaluationOf(encoding, errors);
  const measured = evaluationTable(`On ${on}`, encoding, found, options.relative === true);
  return [[drawn(verdict)], [drawn([measured, rangeSection(encoding, describeTransforms(encoding))])]];
}

function showFit(fit: Fit, { data }: State, signal: AbortSignal): void {
  const { name, model, report, plain, stoppedEarly } = fit;
  const [verdict, details] = report ? partsOfReport(report) : partsOfSaved(fit);
  const downloads = make(
    'p',
    { className: 'buttons' },
    button('Save the model', () => save(`${name}.model.json`, JSON.stringify(model))),
    report !== undefined && button('Save the report', () => save(`${name}.html`, report)),
  );
  const sliders = new Sliders(model);
  const tryOut = (inputs: Parameters<Sliders['set']>[0]) => {
    sliders.set(inputs);
    update({ tab: 'predict' });
    byId('tab-predict').focus();
  };
  const parts = {
    verdict: [...verdict, downloads],
    check: [
      ...(plain && data
        ? [drawn(stoppedEarly && note('The race was stopped early.')), race([model.data, plain.data], data)]
        : []),
      ...details,
    ],
    predict: [sliders.element, fileTool(fit, signal)],
    optimise: [optimiseTool(fit, data?.table, signal, tryOut)],
    export: [exportTool(fit, signal)],
  };
  for (const [id, nodes] of Object.entries(parts)) {
    byId(id).replaceChildren(...nodes);
    signal.addEventListener('abort', () => byId(id).replaceChildren());
  }
}

function openTabs(state: State): string[] {
  return Object.keys(TABS).filter((tab) =>
    tab === 'table' ? state.data : fitOf(state) || (tab === 'check' && state.run),
  );
}

export function showResults(): void {
  const tabs = Object.entries(TABS).map(([tab, label]) =>
    Object.assign(
      button(label, () => update({ tab })),
      { id: `tab-${tab}`, value: tab },
    ),
  );
  byId('tabs').append(...tabs);
  follow(
    ({ plan }) => [plan],
    (state) => byId('table').replaceChildren(...preview(state)),
  );
  follow(
    (state) => [fitOf(state)],
    (state, signal) => {
      const fit = fitOf(state);
      if (fit) showFit(fit, state, signal);
    },
  );
  follow(
    (state) => [state.tab, `${openTabs(state)}`, fitOf(state)],
    (state) => {
      const open = openTabs(state);
      const current = open.includes(state.tab) ? state.tab : open[0];
      for (const tab of tabs) {
        [tab.disabled, tab.ariaPressed] = [!open.includes(tab.value), String(tab.value === current)];
        byId(tab.value).hidden = tab.value !== current;
      }
      byId('tabs').hidden = open.length === 0;
      byId('live').hidden = current !== 'check';
    },
  );
}

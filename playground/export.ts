/** The model as code, with what that costs. */

import type { Exported, ExportLanguage, ExportOptions } from 'tightfit';
import { counted } from '../src/core/words.ts';
import type { Ability, Language } from '../src/export/language.ts';
import { declarationsFile } from '../src/export/language.ts';
import { exportOptions } from '../src/export/options.ts';
import { languages } from '../src/export/registry.ts';
import { liveWeights } from '../src/network/network.ts';
import { Answer } from './answer.ts';
import { inWorker } from './background.ts';
import { button, make, save } from './dom.ts';
import { FieldSet, optionsFrom, type Values } from './fields.ts';
import { EXPORT } from './labels.ts';
import type { Fit } from './state.ts';
import { noteList } from './words.ts';

const PREVIEW_LETTERS = 5000;
/** The options that only some languages take. */
const NEEDS: Readonly<Record<string, Ability>> = {
  precision: 'float',
  tolerance: 'tolerance',
  derivatives: 'derivatives',
  test: 'test',
};

const can = ({ to }: Values, ability: Ability) =>
  (languages[to as ExportLanguage] as Language).can?.includes(ability) ?? false;

function isOffered(option: string, values: Values): boolean {
  if (option === 'scale') return values.precision === 'fixed' && can(values, 'fixed');
  return !NEEDS[option] || can(values, NEEDS[option]);
}

function filesOf({ model }: Fit, { fileName, content, declarations, notes, compiled }: Exported): Node[] {
  const files = [{ name: fileName, content }];
  if (declarations) files.push({ name: declarationsFile(fileName), content: declarations });
  const size = `This is the model itself. It has ${counted(liveWeights(model.data.members), 'weight')}, and ${fileName} has ${counted(new Blob([content]).size, 'byte')}.`;
  const text = typeof content === 'string' ? content : '';
  return [
    noteList(compiled ? notes : [...notes, size]),
    make(
      'p',
      { className: 'buttons' },
      ...files.map(({ name, content }) => button(`Save ${name}`, () => save(name, content))),
    ),
    make(
      'pre',
      { className: 'scroll', hidden: !text },
      text.slice(0, PREVIEW_LETTERS),
      text.length > PREVIEW_LETTERS && '\n…',
    ),
  ];
}

export function exportTool(fit: Fit, outdated: AbortSignal): HTMLElement {
  let values: Values = { to: 'c', precision: 'double', name: fit.name };
  const [answer, fields] = [new Answer(outdated), new FieldSet(EXPORT, write)];
  function write(change: Values): void {
    values = { ...values, ...change };
    fields.show(values, (option) => isOffered(option, values));
    const offered = Object.fromEntries(Object.entries(values).filter(([option]) => isOffered(option, values)));
    const options = optionsFrom<ExportOptions>(exportOptions, offered);
    answer.show(async (signal) => filesOf(fit, await inWorker(signal, 'export', fit.model.data, options)));
  }
  const element = make('div', {}, fields.element, answer.element);
  // Nothing is written until the tab is first opened.
  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width === 0) return;
    observer.disconnect();
    requestAnimationFrame(() => write({}));
  });
  observer.observe(element);
  outdated.addEventListener('abort', () => observer.disconnect());
  return element;
}

/** The library's messages name flags. On the page they name its controls. */
import { named, unescaped } from '../src/report/text.ts';
import { make } from './dom.ts';
import { AIM, AIMS, BOUNDS, EXPORT, type Fields, MORE, READING, ROLES, SEARCH, TRENDS } from './labels.ts';

const FIELDS: Fields = { ...READING, ...AIM, ...BOUNDS, ...MORE, ...EXPORT, ...SEARCH };

const PHRASES: Readonly<Record<string, string>> = {
  ...Object.fromEntries(Object.entries(ROLES).map(([option, label]) => [option, `the role ${named(label)}`])),
  increasing: named(TRENDS.increasing),
  decreasing: named(TRENDS.decreasing),
  minimize: named(AIMS.minimize),
  maximize: named(AIMS.maximize),
  match: named(AIMS.match),
  require: `${named(AIMS['<='])} or ${named(AIMS['>='])}`,
  range: 'the limits of the inputs',
  fix: 'the fixed inputs',
};

/** A name in quotes, which stays as it is, or else a flag with the verb before it and the word after it. */
const FLAG = /“[^”]*”|(?:\b([Aa]dd|[Ll]eave out) |(?<=^|[\s(]))--(?:no-)?([a-z][a-z-]*)(?: (\w+))?/g;
const VERBS: Readonly<Record<string, string>> = { Add: 'Set', add: 'set', 'Leave out': 'Clear', 'leave out': 'clear' };

const optionOf = (flag: string) => flag.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

export function reworded(message: string): string {
  return unescaped(message)
    .replace(/^Option \w+ \((--[a-z-]+)\)/, '$1')
    .replace(/, not NaN\.$/, '.')
    .replace(FLAG, (whole, verb?: string, flag?: string, next?: string) => {
      if (!flag) return whole;
      const option = optionOf(flag);
      const { label, choices = {} } = FIELDS[option] ?? { label: flag };
      const choice = next && Object.hasOwn(choices, next) ? choices[next] : /^\d+$/.test(next ?? '') && next;
      const control = PHRASES[option] ?? named(choice ? `${label}: ${choice}` : label);
      return [verb && VERBS[verb], control, !choice && next].filter(Boolean).join(' ');
    });
}

/** Opens and marks the controls that a message names, and no others. */
export function pointAt(area: HTMLElement, message = ''): void {
  const options = Array.from(unescaped(message).matchAll(FLAG), ([, , flag = '']) => optionOf(flag));
  for (const control of area.querySelectorAll<HTMLElement>('[data-options]')) {
    const isWanted = control.dataset.options?.split(' ').some((option) => options.includes(option));
    control.classList.toggle('wanted', isWanted);
    if (isWanted) control.closest('details')?.setAttribute('open', '');
  }
}

export const noteList = (notes: readonly string[]) =>
  make('ul', { className: 'note' }, ...notes.map((note) => make('li', {}, reworded(note))));

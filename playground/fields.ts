/** Controls for options. Their values are text, which is read as the command line reads it. */
import type { OptionSet } from '../src/options/option.ts';
import { make, optionsOf } from './dom.ts';
import type { Field, Fields } from './labels.ts';

export type Values = Readonly<Record<string, string>>;

export function optionsFrom<Options>(set: OptionSet, values: Values): Options {
  const given = Object.entries(set).filter(([name]) => values[name]?.trim());
  return Object.fromEntries(
    given.map(([name, { argument }]) => [
      name,
      argument ? argument.read(values[name].trim()) : values[name] === 'true',
    ]),
  ) as Options;
}

function controlOf(name: string, { choices, placeholder = '', isSwitch }: Field) {
  if (choices) return make('select', { name }, ...optionsOf(Object.entries(choices)));
  return make('input', { name, placeholder, type: isSwitch ? 'checkbox' : 'text', autocomplete: 'off' });
}

export class FieldSet {
  readonly element = make('div', { className: 'fields' });
  readonly controls: Readonly<Record<string, HTMLInputElement | HTMLSelectElement>>;

  constructor(fields: Fields, onChange: (change: Values) => void) {
    this.controls = Object.fromEntries(
      Object.entries(fields).map(([name, field]) => {
        const control = controlOf(name, field);
        control.oninput = () =>
          onChange({ [name]: field.isSwitch ? ((control as HTMLInputElement).checked ? 'true' : '') : control.value });
        const label = make('label', { className: field.isSwitch ? 'switch' : '' }, field.label, control);
        label.dataset.options = name;
        this.element.append(label);
        return [name, control];
      }),
    );
  }

  show(values: Values, isOffered = (_name: string) => true): void {
    for (const [name, control] of Object.entries(this.controls)) {
      const value = values[name] ?? '';
      if (control.type === 'checkbox') (control as HTMLInputElement).checked = value === 'true';
      // Writing the same text again would move the caret.
      else if (control.value !== value) control.value = value;
      (control.parentElement as HTMLElement).hidden = !isOffered(name);
    }
  }
}

/** The inputs at which the targets are lowest, highest or as required. */
import type { OptimizeOptions, Optimum, Table } from 'tightfit';
import { outputNames } from '../src/analysis/outputs.ts';
import { figure, percent } from '../src/core/words.ts';
import { type Encoding, type InputEncoding, taskOf } from '../src/data/encoding.ts';
import { table } from '../src/report/page.ts';
import { figureWithin, named, numberText } from '../src/report/text.ts';
import { inputsInUse } from '../src/report/view.ts';
import { Answer } from './answer.ts';
import { inWorker } from './background.ts';
import { button, drawn, make, optionsOf } from './dom.ts';
import { FieldSet } from './fields.ts';
import { AIMS, SEARCH } from './labels.ts';
import { nextRuns } from './next-runs.ts';
import { typedValue } from './sliders.ts';
import type { Fit } from './state.ts';
import { noteList } from './words.ts';

const RUNS = 5;

type Inputs = Optimum['inputs'];

function numberIn(field: HTMLInputElement): number {
  const value = typedValue(field.value);
  if (Number.isNaN(value)) throw new Error(`Type a number for ${field.ariaLabel}.`);
  return value;
}

function aimControl(name: string) {
  const list = make('select', { ariaLabel: `the aim for ${named(name)}` }, ...optionsOf(Object.entries(AIMS)));
  const field = make('input', { ariaLabel: `the value of ${named(name)}`, hidden: true });
  list.oninput = () => {
    field.hidden = ['', 'minimize', 'maximize'].includes(list.value);
  };
  return { name, list, field, element: make('div', {}, make('span', {}, name), list, field) };
}

function aimsIn(controls: readonly ReturnType<typeof aimControl>[]): OptimizeOptions {
  const having = (...aims: string[]) => controls.filter(({ list }) => aims.includes(list.value));
  if (having('minimize', 'maximize').length > 1)
    throw new Error(
      `Only one target can be as low or as high as possible. Give the others ${named(AIMS['<='])} or ${named(AIMS['>='])}.`,
    );
  return {
    minimize: having('minimize')[0]?.name,
    maximize: having('maximize')[0]?.name,
    match: Object.fromEntries(having('match').map(({ name, field }) => [name, numberIn(field)])),
    require: having('<=', '>=').map(({ name, list, field }) => `${name}${list.value}${numberIn(field)}`),
  };
}

function loneAim({ minimize, maximize, match = {}, require = [] }: OptimizeOptions): OptimizeOptions {
  if ((minimize ?? maximize) !== undefined && Object.keys(match).length + require.length === 0)
    return { minimize, maximize };
  throw new Error(
    `To beat the best run, set one target as low or as high as possible, and the others to ${named(AIMS[''])}.`,
  );
}

/** Its `range` is nothing while the input is left free. */
function limitControl(input: InputEncoding) {
  const { name } = input;
  if (input.kind === 'category') {
    const list = make(
      'select',
      { ariaLabel: name },
      ...optionsOf([['', 'Any'], ...input.categories.map((own) => [own, own] as const)]),
    );
    const range = () => (list.selectedIndex > 0 ? [list.value] : undefined);
    return { name, range, element: make('div', {}, make('span', {}, name), list) };
  }
  const ends = [input.min, input.max];
  const fields = ['least', 'most'].map((end, at) =>
    make('input', { ariaLabel: `the ${end} of ${named(name)}`, placeholder: numberText(input, ends[at]) }),
  );
  const range = () =>
    fields.some(({ value }) => value)
      ? fields.map((field, at) => (field.value ? numberIn(field) : ends[at]))
      : undefined;
  return { name, range, element: make('div', {}, make('span', {}, name), ...fields) };
}

function inputText(input: InputEncoding, value: number | string): string {
  return input.kind === 'number' ? numberText(input, Number(value)) : String(value);
}

function solutionsOf(
  encoding: Encoding,
  { solutions, level, notes }: Optimum,
  tryOut: (inputs: Inputs) => void,
): Node[] {
  const inputs = inputsInUse(encoding).map((at) => encoding.inputs[at]);
  const parts = solutions.map((solution, at) => {
    const outputs = Object.entries(solution.outputs).map(([name, value]) => {
      const ends = solution.intervals?.[name];
      if (!ends) return [name, figure(value, 6), ''];
      const [middle, low, high] = [value, ends.low, ends.high].map((own) => figureWithin(own, ends.high - ends.low, 4));
      return [name, middle, `${low} to ${high}`];
    });
    return make(
      'div',
      {},
      make('h3', {}, solutions.length > 1 ? `Solution ${at + 1}` : 'The solution'),
      drawn([
        table(
          ['Input', 'Value'],
          inputs.map((input) => [input.name, inputText(input, solution.inputs[input.name])]),
        ),
        table(['Target', 'Predicted', solution.intervals ? `${percent(level)} interval` : ''], outputs),
      ]),
      button('Try it on the sliders', () => tryOut(solution.inputs)),
    );
  });
  return [noteList(notes), make('div', { className: 'grid' }, ...parts)];
}

/** `rows` is the fit's table, which a saved model lacks. */
export function optimiseTool(
  fit: Fit,
  rows: Table | undefined,
  outdated: AbortSignal,
  tryOut: (inputs: Inputs) => void,
): HTMLElement {
  const { model } = fit;
  const { encoding } = model.data;
  const aims = outputNames(encoding).map(aimControl);
  const limits = inputsInUse(encoding).map((at) => limitControl(encoding.inputs[at]));
  const [answer, search] = [new Answer(outdated), new FieldSet(SEARCH, () => undefined)];
  const rangeIn = () =>
    Object.fromEntries(
      limits.flatMap(({ name, range }) => [range()].flatMap((own) => (own ? [[name, own] as const] : []))),
    );
  const list = (controls: readonly { element: HTMLElement }[]) =>
    make('div', { className: 'lines' }, ...controls.map(({ element }) => element));
  function suggesters(table: Table): HTMLElement[] {
    const ask = (aim: () => OptimizeOptions) =>
      answer.show(async (signal) => nextRuns(fit, table, { ...aim(), range: rangeIn(), count: RUNS }, signal));
    return [
      button('Suggest runs that improve the model', () => ask(() => ({}))),
      button('Suggest runs that beat the best', () => ask(() => loneAim(aimsIn(aims)))),
    ];
  }
  aims[0].list.value = 'minimize';
  const form = make(
    'form',
    {},
    make(
      'h3',
      {},
      taskOf(encoding) === 'classify' ? 'The probability of each class should be' : 'The targets should be',
    ),
    list(aims),
    make('h3', {}, 'The least and the most of each input'),
    make('p', { className: 'note' }, 'Give both the same value to hold an input there.'),
    list(limits),
    search.element,
    make(
      'p',
      { className: 'buttons' },
      make('button', {}, 'Search'),
      ...(rows && taskOf(encoding) === 'regress' ? suggesters(rows) : []),
    ),
    answer.element,
  );
  form.oninput = () => answer.clear();
  form.onsubmit = (event) => {
    event.preventDefault();
    answer.show(async (signal) => {
      const options = {
        ...aimsIn(aims),
        range: rangeIn(),
        extrapolate: (search.controls.extrapolate as HTMLInputElement).checked,
      };
      return solutionsOf(encoding, await inWorker(signal, 'optimize', model.data, options), tryOut);
    });
  };
  return form;
}

/** The controls that say what to fit. */
import { loadModel, type Table } from 'tightfit';
import { counted } from '../src/core/words.ts';
import { targetNames } from '../src/data/encoding.ts';
import { slopeColumns } from '../src/data/slopes.ts';
import { type ProblemName, problems } from '../src/papers/experiments/problems.ts';
import { byId, filePicker, make, optionsOf, takeDrops } from './dom.ts';
import { exampleFile } from './example.ts';
import { FieldSet, type Values } from './fields.ts';
import { AIM, BOUNDS, MORE, ROLES, TRENDS } from './labels.ts';
import { identifierOf, stemOf } from './names.ts';
import { type Columns, OF_ONE_COLUMN, type Plan } from './plan.ts';
import { dataOfProblem, isModel, ReadingControls, readFile } from './reading.ts';
import { follow, type State, settle, update } from './state.ts';

function openProblem(name: ProblemName): void {
  const { hidden, classes } = problems[name];
  update({ source: name, settings: { hidden: hidden.join(','), task: classes ? 'classify' : '' } });
}

async function opened(source: File | ProblemName, reading: Values): Promise<Partial<State>> {
  if (typeof source === 'string')
    return { data: await dataOfProblem(source), run: new AbortController(), tab: 'check' };
  if (!(await isModel(source))) return { data: { table: await readFile(source, reading) }, tab: 'table' };
  const model = await loadModel(await source.text());
  return { saved: { model, name: identifierOf([stemOf(source.name)]) }, tab: 'predict' };
}

function describeSource({ source, data, saved }: State): string {
  if (!(source instanceof File)) return 'Drop a table or a saved model here, or choose one';
  if (saved) return `${source.name}: a saved model`;
  return data
    ? `${source.name}: ${counted(data.table.rows, 'row')}, ${counted(data.table.columns.length, 'column')}`
    : source.name;
}

function sourceControls(): void {
  const [label, problem] = [make('span', { id: 'source' }), byId<'select'>('problem')];
  const open = (source: File) => update({ source });
  const reading = new ReadingControls((change) => update((state) => ({ reading: { ...state.reading, ...change } })));
  byId('file').append(filePicker(label, open), reading.element);
  byId('example').onclick = () => open(exampleFile());
  takeDrops(document.documentElement, open);
  problem.append(...optionsOf(Object.entries(problems).map(([name, { title }]) => [name, title])));
  problem.oninput = () => openProblem(problem.value as ProblemName);
  follow(
    ({ source, reading }) => [source, reading],
    ({ source, reading }, signal) => source && settle(signal, opened(source, reading)),
  );
  follow(
    ({ source, reading, data, saved }) => [source, reading, data, saved],
    (state) => {
      const { source, saved, data } = state;
      label.textContent = describeSource(state);
      problem.value = typeof source === 'string' ? source : '';
      reading.show(source instanceof File && !saved ? source : undefined, state.reading);
      byId('welcome').hidden = source !== undefined;
      byId('fitting').hidden = !data;
    },
  );
}

/** What becomes of a column, in a word. Nothing while the plan has a fault. */
export function partOf({ prepared }: Plan, table: Table, name: string): string | undefined {
  if (!prepared) return undefined;
  if (targetNames(prepared.encoding).includes(name)) return 'predicted';
  const input = prepared.encoding.inputs.find((own) => own.name === name);
  if (input) return input.kind === 'category' ? 'categories' : 'input';
  const isSlope = prepared.examples.slopes && slopeColumns(table).some(({ column }) => column.name === name);
  return isSlope ? 'slope' : 'left out';
}

export const chosenFor = (columns: Columns, choices: object, at: number): string =>
  Object.keys(choices).find((option) => columns[option]?.includes(at)) ?? '';

/** A list for each column, with which the user puts it under one of the options in `choices`. */
function columnLists(area: HTMLElement, { columns: all }: Table, choices: Values): HTMLSelectElement[] {
  const lists = all.map(({ name }, at) => {
    const list = make('select', {}, ...optionsOf([['', ''], ...Object.entries(choices)]));
    const under = (option: string, others: readonly number[] = []) =>
      option === list.value
        ? [...(OF_ONE_COLUMN.includes(option) ? [] : others), at]
        : others.filter((own) => own !== at);
    list.oninput = () =>
      update(({ columns }) => ({
        columns: {
          ...columns,
          ...Object.fromEntries(Object.keys(choices).map((option) => [option, under(option, columns[option])])),
        },
      }));
    return make('label', {}, make('span', {}, name), list);
  });
  area.dataset.options = Object.keys(choices).join(' ');
  area.replaceChildren(...lists);
  return lists.map((label) => label.lastChild as HTMLSelectElement);
}

function columnControls(): void {
  let [roles, trends]: HTMLSelectElement[][] = [[], []];
  follow(
    ({ data }) => [data],
    ({ data }) => {
      roles = data ? columnLists(byId('roles'), data.table, ROLES) : [];
      trends = data ? columnLists(byId('trends'), data.table, TRENDS) : [];
    },
  );
  follow(
    ({ plan, columns }) => [plan, columns],
    ({ data, plan, columns }) => {
      if (!data || !plan) return;
      for (const [at, { name }] of data.table.columns.entries()) {
        const [role, part] = [chosenFor(columns, ROLES, at), partOf(plan, data.table, name)];
        roles[at].options[0].text = part && !role ? `Automatic: ${part}` : 'Automatic';
        roles[at].value = role;
        trends[at].options[0].text = 'Any effect';
        trends[at].value = chosenFor(columns, TRENDS, at);
        (trends[at].parentElement as HTMLElement).hidden = part !== 'input' && !trends[at].value;
      }
    },
  );
}

export function showForm(): void {
  sourceControls();
  columnControls();
  for (const [id, fields] of Object.entries({ aim: AIM, bounds: BOUNDS, more: MORE })) {
    const set = new FieldSet(fields, (change) => update(({ settings }) => ({ settings: { ...settings, ...change } })));
    byId(id).append(set.element);
    follow(
      ({ settings }) => [settings],
      ({ settings }) => set.show(settings),
    );
  }
}

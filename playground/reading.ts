/** A table from a file or from the papers, and the controls for how a file is read. */
import { parseTable, type ReadOptions, type Table } from 'tightfit';
import { sheetsOf } from '../src/formats/workbook/sheets.ts';
import { readOptions } from '../src/options/read.ts';
import { type ProblemName, problems, type Sample, sampleProblem } from '../src/papers/experiments/problems.ts';
import { make, optionsOf } from './dom.ts';
import { FieldSet, optionsFrom, type Values } from './fields.ts';
import { READING } from './labels.ts';

export interface Data {
  readonly table: Table;
  /** For a problem of the papers: points that no run trains on. */
  readonly unseen?: Table;
}

export const readFile = (file: File, reading: Values): Promise<Table> =>
  parseTable(file, { ...optionsFrom<ReadOptions>(readOptions, reading), name: file.name });

/** A model's file says what it is in its first key. */
export const isModel = async (file: File): Promise<boolean> =>
  (await file.slice(0, 100).text()).includes('"tightfit-model"');

function csvOf({ x, y }: Sample): string {
  const lines = x.map((point, row) => [...point, y[row]].join(','));
  return [x[0].length === 1 ? 'x,y' : 'x1,x2,y', ...lines].join('\n');
}

export async function dataOfProblem(name: ProblemName): Promise<Data> {
  const { training, validation } = sampleProblem(name);
  const [table, unseen] = await Promise.all(
    [training, validation].map((rows) => parseTable(csvOf(rows), { name: problems[name].title })),
  );
  return { table, unseen };
}

/** None unless the file is a workbook. Whatever is wrong with it, reading the table will say. */
async function sheetNames(file: File): Promise<string[]> {
  if ((await file.slice(0, 2).text()) !== 'PK') return [];
  const sheets = await sheetsOf(new Uint8Array(await file.arrayBuffer()), file.name).catch(() => []);
  return sheets.map(({ name }) => name);
}

const OF_WORKBOOKS = ['sheet', 'withHidden'];
const OF_TEXT = ['encoding', 'delimiter'];

export class ReadingControls {
  readonly element: HTMLDetailsElement;
  private readonly fields: FieldSet;
  private file?: File;
  private values: Values = {};
  private isWorkbook = false;

  constructor(onChange: (change: Values) => void) {
    this.fields = new FieldSet(READING, onChange);
    this.element = make('details', { hidden: true }, make('summary', {}, 'How the file is read'), this.fields.element);
  }

  show(file: File | undefined, values: Values): void {
    this.values = values;
    this.element.hidden = !file;
    this.fields.show(values, (name) => !(this.isWorkbook ? OF_TEXT : OF_WORKBOOKS).includes(name));
    if (file === this.file) return;
    this.file = file;
    this.element.open = false;
    if (file) this.offerSheets(file);
  }

  private async offerSheets(file: File): Promise<void> {
    const names = await sheetNames(file);
    if (file !== this.file) return;
    const choices = [...Object.entries(READING.sheet.choices), ...names.map((name) => [name, name] as const)];
    this.fields.controls.sheet.replaceChildren(...optionsOf(choices));
    this.isWorkbook = names.length > 0;
    this.show(file, this.values);
  }
}

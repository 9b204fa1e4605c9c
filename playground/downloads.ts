/** The buttons that save a model, its code and its report. */
import { type ExportLanguage, exportLanguages, exportModel, type FitResult, report } from 'tightfit';
import type { Data } from './data.ts';
import { attempt, byId, make } from './dom.ts';

const LABELS: Record<ExportLanguage, string> = {
  c: 'C',
  fortran: 'Fortran',
  js: 'JavaScript',
  python: 'Python',
  numpy: 'NumPy',
  matlab: 'MATLAB',
  onnx: 'ONNX',
  excel: 'Excel',
  formula: 'Formula',
};

function save(name: string, content: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type: 'application/octet-stream' }));
  make('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

const box = byId<'fieldset'>('downloads');
let offered: { readonly result: FitResult; readonly data: Data } | undefined;

function addButton(label: string, action: (result: FitResult, data: Data) => unknown): void {
  const onclick = () => attempt(() => offered && action(offered.result, offered.data));
  box.append(make('button', { type: 'button', onclick }, label));
}

addButton('Model', ({ model }, { name }) => save(`${name}.model.json`, JSON.stringify(model)));
addButton('Report', async (result, { name, table }) =>
  save(`${name}.html`, await report(result, table, { title: table.source })),
);
for (const to of exportLanguages)
  addButton(LABELS[to], async ({ model }) => {
    const { fileName, content } = await exportModel(model, { to });
    save(fileName, content);
  });

/** Makes the buttons save this fit, or with none turns them off. */
export function offer(fit?: typeof offered): void {
  offered = fit;
  box.disabled = !fit;
}

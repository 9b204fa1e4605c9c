import type { Exported, ExportOptions } from '../export/export.ts';
import { checkModel, type Model } from './model.ts';

export type { Compiled } from '../export/compile/report.ts';
export { type ExportLanguage, exportLanguages } from '../export/registry.ts';
export type { FloatError } from '../export/rounding.ts';
export type { Exported, ExportOptions };

/** The model as source code, an ONNX file or a formula. Each takes and gives raw units, and needs no tightfit. */
export async function exportModel(model: Model, options: ExportOptions): Promise<Exported> {
  const { data } = checkModel(model, 'exportModel');
  const { exportData } = await import('../export/export.ts');
  return exportData(data, (columns, rows) => model.predictColumns(columns, rows), options);
}

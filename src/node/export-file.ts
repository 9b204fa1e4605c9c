import { readFile } from 'node:fs/promises';
import type { Exported } from '../export/export.ts';
import { declarationsFile, SIGNATURE } from '../export/language.ts';
import { destination, type Saved } from './output.ts';

/** Saves an export and, beside C or JavaScript, its declarations. */
export async function saveExport({ content, declarations }: Exported, file: string, model: string): Promise<Saved[]> {
  const main = await destination(file, { named: true, inputs: [model] });
  const besideFile = declarationsFile(file);
  if (declarations === undefined || besideFile === file) return [await main.save(content)];
  const beside = await destination(besideFile, { named: true, inputs: [model] });
  // The user did not name this file, so it is set aside unless an export wrote it.
  const ours = (await readFile(besideFile, 'utf8').catch(() => '')).startsWith(`// ${SIGNATURE}`);
  return [await main.save(content), await beside.save(declarations, ours)];
}

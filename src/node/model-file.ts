import { constants } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { checkModel, Model } from '../api/model.ts';
import { InputError } from '../core/errors.ts';
import { parseModel } from '../model/file.ts';
import { fileError, pathOf } from './file-error.ts';
import { writeWhole } from './output.ts';

export async function readModel(file: string | URL): Promise<Model> {
  const path = pathOf(file);
  const { size } = await stat(path).catch(fileError('read', path));
  if (size > constants.MAX_STRING_LENGTH) throw new InputError(`${path} is too large to be a tightfit model.`);
  const bytes = await readFile(path).catch(fileError('read', path));
  return new Model(parseModel(new TextDecoder().decode(bytes), path));
}

export const modelText = (model: Model): string => `${JSON.stringify(model)}\n`;

export async function writeModel(file: string | URL, model: Model): Promise<void> {
  await writeWhole(pathOf(file), modelText(checkModel(model, 'writeModel')));
}

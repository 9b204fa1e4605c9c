/** What the plain Python export and the NumPy one share. */
import { namesOf } from './columns.ts';
import type { Job, Written } from './language.ts';
import { commented, decimal, fileOf, list, literal, nested } from './text.ts';

export const PYTHON = { number: decimal, loopEnd: [], comment: '#', indent: '    ' };

export const tableName = (name: string): string => `_${name.toUpperCase()}`;

export function moduleOf({ encoding, header }: Job, imports: string, tables: string[], functions: string[][]): Written {
  const { inputs, outputs, categories } = namesOf(encoding);
  const content = fileOf([
    ...commented('#', header),
    '',
    imports,
    '',
    ...list('INPUT_NAMES = [', inputs.map(literal), ']'),
    ...list('OUTPUT_NAMES = [', outputs.map(literal), ']'),
    ...list('CATEGORIES = [', categories.map(nested), ']'),
    '',
    ...tables,
    ...functions.flatMap((lines) => ['', '', ...lines]),
  ]);
  return { content };
}

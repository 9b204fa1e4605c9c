import { InputError } from '../core/errors.ts';
import { lower } from '../model/lower.ts';
import type { ModelData } from '../model/model.ts';
import { checkOptions } from '../options/option.ts';
import { planFloat } from './float-error.ts';
import { headerOf } from './header.ts';
import type { Language, Precision, Written } from './language.ts';
import { operationsOf } from './operations.ts';
import { exportOptions } from './options.ts';
import { type ExportLanguage, exportLanguages, languages } from './registry.ts';
import { type Exact, type FloatError, measureRounding } from './rounding.ts';

export interface ExportOptions {
  readonly to: ExportLanguage;
  /** The prefix of the C names, and the name of the MATLAB function or ONNX graph. `model` by default. */
  readonly name?: string;
  /** For C and ONNX. `double` by default. */
  readonly precision?: Precision;
}

export interface Exported extends Written {
  /** A name to save it under, such as `model.c`. */
  readonly fileName: string;
  /** What computing in float adds to the error. */
  readonly floatError?: FloatError;
  /** Sentences for the user. */
  readonly notes: readonly string[];
}

export async function exportData(model: ModelData, exact: Exact, options: ExportOptions): Promise<Exported> {
  const { to, name = 'model', precision = 'double' } = checkOptions(exportOptions, options ?? {});
  if (!to) throw new InputError(`Say what to export to: option to (--to) must be ${exportOptions.to.expected}.`);
  const all: Record<ExportLanguage, Language> = languages;
  if (precision === 'float' && !all[to].float) {
    const able = exportLanguages.filter((language) => all[language].float).join(' or ');
    throw new InputError(`The ${to} export computes in double. Leave out --precision, or export to ${able}.`);
  }
  const operations = operationsOf(lower(model));
  const measure = (arithmetic: Precision) => measureRounding(model, exact, { operations, precision, arithmetic });
  const float = precision === 'float' ? planFloat(model, measure) : undefined;
  const { arithmetic = precision, floatError, notes = [] } = float ?? {};
  const { write } = await all[to].load();
  const written = write({
    encoding: model.encoding,
    operations,
    name,
    precision,
    arithmetic,
    header: headerOf(model, notes),
  });
  return { ...written, fileName: `${name}.${all[to].extension}`, floatError, notes };
}

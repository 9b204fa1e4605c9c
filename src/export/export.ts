import { InputError } from '../core/errors.ts';
import type { ModelData } from '../model/model.ts';
import { checkOptions } from '../options/option.ts';
import { planFloat } from './float-error.ts';
import { headerOf } from './header.ts';
import type { Ability, Language, Precision, Written } from './language.ts';
import { operationsOf } from './operations.ts';
import { exportOptions } from './options.ts';
import { type ExportLanguage, exportLanguages, languages } from './registry.ts';
import { type Exact, type FloatError, measureRounding, referenceCases } from './rounding.ts';
import { missedTolerance } from './tolerance.ts';

export interface ExportOptions {
  readonly to: ExportLanguage;
  /** The prefix of the C names, and the name of the Fortran module, MATLAB function or ONNX graph. `model` by default. */
  readonly name?: string;
  /** For C and ONNX. `double` by default. */
  readonly precision?: Precision;
  /** Adds a function for the Jacobian. */
  readonly derivatives?: boolean;
  /** For C: adds a function that checks a build against reference values. */
  readonly test?: boolean;
}

export interface Exported extends Written {
  /** A name to save it under, such as `model.c`. */
  readonly fileName: string;
  /** What computing in float adds to the error. */
  readonly floatError?: FloatError;
  /** Sentences for the user. */
  readonly notes: readonly string[];
}

/** For each ability: what a language without it does not do, and the option that asks for it. */
const LACKS = {
  float: ['computes in double', '--precision'],
  derivatives: ['has no derivatives', '--derivatives'],
  test: ['has no self-test', '--test'],
} satisfies Record<Ability, unknown>;

function requireAbility(to: ExportLanguage, ability: Ability): void {
  const able = exportLanguages.filter((name) => (languages[name] as Language).can?.includes(ability));
  if (able.includes(to)) return;
  const [[lack, flag], others] = [LACKS[ability], able.join(', ').replace(/, (?=\w+$)/, ' or ')];
  throw new InputError(`The ${to} export ${lack}. Leave out ${flag}, or export to ${others}.`);
}

export async function exportData(model: ModelData, exact: Exact, options: ExportOptions): Promise<Exported> {
  const checked = checkOptions(exportOptions, options ?? {});
  const { to, name = 'model', precision = 'double', derivatives = false, test = false } = checked;
  if (!to) throw new InputError(`Say what to export to: option to (--to) must be ${exportOptions.to.expected}.`);
  if (precision === 'float') requireAbility(to, 'float');
  if (derivatives) requireAbility(to, 'derivatives');
  if (test) requireAbility(to, 'test');
  const operations = operationsOf(model);
  const measure = (arithmetic: Precision) => measureRounding(model, exact, { operations, precision, arithmetic });
  const float = precision === 'float' ? planFloat(model, measure) : undefined;
  const { arithmetic = precision, floatError } = float ?? {};
  const notes = [...missedTolerance(model), ...(float?.notes ?? [])];
  const cases = () => referenceCases(model, exact, precision, test ? (floatError ?? measure(arithmetic)) : undefined);
  const [{ encoding }, header, { write }] = [model, headerOf(model, notes), await languages[to].load()];
  const written = write({ encoding, operations, name, precision, arithmetic, header, derivatives, test, cases });
  return { ...written, fileName: `${name}.${languages[to].extension}`, floatError, notes };
}

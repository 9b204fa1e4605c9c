import { InputError } from '../core/errors.ts';
import type { ModelData } from '../model/model.ts';
import { checkOptions } from '../options/option.ts';
import { referenceCases } from './cases.ts';
import type { Compiled } from './compile/report.ts';
import { compiledIfAsked } from './compile/request.ts';
import type { GivenScales } from './compile/scales.ts';
import { planFloat } from './float-error.ts';
import { headerOf } from './header.ts';
import type { Ability, Job, Language, Precision, Written } from './language.ts';
import { operationsOf } from './operations.ts';
import { exportOptions } from './options.ts';
import { type ExportLanguage, exportLanguages, languages } from './registry.ts';
import { type Exact, type FloatError, measureRounding } from './rounding.ts';
import { missedTolerance } from './tolerance.ts';

export interface ExportOptions {
  readonly to: ExportLanguage;
  /** The prefix of the C names, and the name of the Fortran module, MATLAB function or ONNX graph. `model` by default. */
  readonly name?: string;
  /** For C and ONNX. `double` by default. `fixed` is C in 32-bit integers, and needs a tolerance. */
  readonly precision?: Precision | 'fixed';
  /** For C: the cheapest code within this of the model, or the model itself for 0. By default, what the fit left of its own. */
  readonly tolerance?: number;
  /** For `fixed`: what each column's value is multiplied by. Those that are not given are chosen. */
  readonly scale?: GivenScales;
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
  /** The form, cost and error of code that was compiled to a tolerance. */
  readonly compiled?: Compiled;
  /** Sentences for the user. */
  readonly notes: readonly string[];
}

/** For each ability: what a language without it does not do, and the option that asks for it. */
const LACKS = {
  float: ['computes in double', '--precision'],
  derivatives: ['has no derivatives', '--derivatives'],
  test: ['has no self-test', '--test'],
  fixed: ['has no integer code', '--precision'],
  tolerance: ['is always the model itself', '--tolerance'],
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
  if (precision !== 'double') requireAbility(to, precision);
  if (checked.tolerance) requireAbility(to, 'tolerance');
  if (derivatives) requireAbility(to, 'derivatives');
  if (test) requireAbility(to, 'test');
  if (checked.scale !== undefined && precision !== 'fixed')
    throw new InputError('--scale is for integer code. Add --precision fixed, or leave it out.');
  const fileName = `${name}.${languages[to].extension}`;
  const small: Partial<Exported> & Pick<Exported, 'notes'> =
    to === 'c' ? await compiledIfAsked(model, { ...checked, name, test }) : { notes: missedTolerance(model) };
  if (small.content !== undefined) return { ...small, content: small.content, fileName };
  return {
    ...(await exactly(
      model,
      exact,
      { ...checked, to, name, derivatives, test, precision: precision as Precision },
      small.notes,
    )),
    fileName,
  };
}

/** The model itself. `first` are notes that come before its own. */
async function exactly(
  model: ModelData,
  exact: Exact,
  {
    to,
    name,
    precision,
    derivatives,
    test,
    tolerance,
  }: Pick<Job, 'name' | 'precision' | 'derivatives' | 'test'> & Pick<ExportOptions, 'to' | 'tolerance'>,
  first: readonly string[],
): Promise<Omit<Exported, 'fileName'>> {
  const operations = operationsOf(model);
  const measure = (arithmetic: Precision) => measureRounding(model, exact, { operations, precision, arithmetic });
  const float = precision === 'float' ? planFloat(model, measure) : undefined;
  const { arithmetic = precision, floatError } = float ?? {};
  if (tolerance && Object.values(floatError?.worst ?? {}).some((added) => added > tolerance))
    throw new InputError(
      `Float alone adds more than the tolerance ${tolerance}. Allow more, or use --precision double.`,
    );
  const notes = [...first, ...(float?.notes ?? [])];
  const cases = () => referenceCases(model, exact, precision, test ? (floatError ?? measure(arithmetic)) : undefined);
  const [{ encoding }, header, { write }] = [model, headerOf(model, notes), await languages[to].load()];
  const written = write({ encoding, operations, name, precision, arithmetic, header, derivatives, test, cases });
  return { ...written, floatError, notes };
}

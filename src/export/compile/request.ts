/** Whether a C export is to be compiled, and what happens if it cannot be. */

import { InputError } from '../../core/errors.ts';
import type { ModelData } from '../../model/model.ts';
import type { ExportOptions } from '../export.ts';
import { missedTolerance, sized, toleranceOf } from '../tolerance.ts';

type Asked = Omit<ExportOptions, 'to'> & { readonly name: string; readonly test: boolean };

function refusalOf({ encoding, margin }: ModelData, { precision, tolerance, derivatives }: Asked): string | undefined {
  const flag = precision === 'fixed' ? '--precision fixed' : '--tolerance';
  if (precision !== 'fixed' && !tolerance) return undefined;
  if (encoding.output.task === 'classify') return `${flag} needs numeric targets, and this model is a classifier.`;
  if (derivatives) return `Compiled code has no derivatives. Leave out --derivatives or ${flag}.`;
  if (tolerance || (tolerance === undefined && margin)) return undefined;
  return 'Integer code cannot be exact. Say how far from the model it may be, with a --tolerance above 0.';
}

/** The compiled code, or else only the notes for an export of the model itself. */
export async function compiledIfAsked(model: ModelData, asked: Asked) {
  const { name, test, tolerance, scale, derivatives, precision = 'double' } = asked;
  const [refusal, warnings, { output }] = [refusalOf(model, asked), missedTolerance(model), model.encoding];
  if (refusal) throw new InputError(refusal);
  const isWanted = tolerance === undefined ? model.margin && !derivatives : tolerance > 0;
  if (!isWanted || output.task === 'classify') return { notes: warnings };

  const { tolerance: fitTolerance = 0, relative } = toleranceOf(model);
  const promise =
    tolerance === undefined
      ? `The code keeps the fit's tolerance of ${sized(fitTolerance, relative)}.`
      : `The code is within ${sized(tolerance, relative)} of the model, and that adds to the model's own error.`;
  const { compile } = await import('./compile.ts');
  const type = precision === 'fixed' ? 'int32_t' : precision;
  const made = await compile(model, output.targets, {
    name,
    type,
    tolerance,
    scale,
    test,
    notes: [...warnings, promise],
  });
  if (typeof made !== 'string') return made;
  if (precision === 'fixed')
    throw new InputError(
      `This model cannot be compiled to integers: ${made}. Allow more with --tolerance, or use --precision float.`,
    );
  return {
    notes: [...warnings, `This is the model itself, which needs the maths library and does not clamp: ${made}.`],
  };
}

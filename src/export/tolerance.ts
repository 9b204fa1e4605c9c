import { figure, percent } from '../core/words.ts';
import type { ModelData } from '../model/model.ts';

/** The worst error that the fit was asked to keep within, and whether errors are shares of the target. */
export function toleranceOf({ provenance: { options } }: ModelData): { tolerance?: number; relative: boolean } {
  return {
    tolerance: typeof options.tolerance === 'number' ? options.tolerance : undefined,
    relative: options.relative === true,
  };
}

export const sized = (error: number, share: boolean): string => (share ? percent(error) : figure(error));

/** A warning if the model missed its tolerance. A run that was cut short has another reason, so its errors must tell. */
export function missedTolerance(model: ModelData): string[] {
  const [{ tolerance, relative }, { stop, trainingErrors, heldOutErrors }] = [toleranceOf(model), model.provenance];
  if (tolerance === undefined || stop.code === 'tolerance-met') return [];
  const errors = [trainingErrors, heldOutErrors].flatMap((own) => (Array.isArray(own) ? own : []));
  const worst = Math.max(...errors.map(({ maxError }) => maxError));
  const warning = `Warning: this model missed its tolerance of ${sized(tolerance, relative)}.`;
  if (worst > tolerance) return [`${warning} Its worst error is ${sized(worst, relative)}.`];
  return stop.code === 'tolerance-not-met' ? [`${warning} It could not be shown to hold between the rows.`] : [];
}

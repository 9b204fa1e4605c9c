import { rankInputs, type Sensitivity } from '../analysis/sensitivity.ts';
import { losses } from '../criteria/losses/index.ts';
import { encodeInputs } from '../data/encode.ts';
import { viewOf } from '../data/encoding.ts';
import { type RawColumns, rawInputs, unseenCategories } from '../data/match.ts';
import type { Table } from '../data/table.ts';
import type { ModelData } from '../model/model.ts';
import { denseLayers, type Member, outputCount, sizeOf } from '../network/network.ts';
import type { Recipe } from '../options/fit.ts';
import { lossNameOf } from '../options/papers.ts';
import { type Diagnosis, diagnose } from '../papers/diagnostics/diagnose.ts';
import { findingsOf } from '../papers/diagnostics/findings.ts';

export interface Examination {
  /** The inputs, the most influential first. */
  readonly sensitivities: readonly Sensitivity[];
  /** One for each dense network of the model, with what it means in sentences. */
  readonly diagnoses: readonly (Diagnosis & { readonly findings: readonly string[] })[];
  readonly notes: readonly string[];
}

/** One for each of these dense networks of the model. */
export async function diagnosesOf(
  { encoding, provenance }: ModelData,
  dense: readonly Member[],
  columns: RawColumns,
  rows: number,
): Promise<Examination['diagnoses']> {
  // Eq. 8 holds at an exact fit. There the curvature of every loss is free of the targets, and smooth ℓ1's is squared error's.
  const isLikelihood = lossNameOf(provenance.options as Recipe, encoding.output.task) === 'cross-entropy';
  const loss = losses[isLikelihood ? 'cross-entropy' : 'squared'];
  const diagnoses = [];
  for (const member of dense) {
    const [inputs, outputs] = [sizeOf(member.network.input), outputCount(member.network)];
    const data = {
      rows,
      inputs,
      outputs,
      x: encodeInputs(viewOf(encoding, member), columns, rows),
      y: new Float64Array(rows * outputs),
    };
    const diagnosis = await diagnose(member, data, loss, dense.length);
    diagnoses.push({ ...diagnosis, findings: findingsOf(diagnosis) });
  }
  return diagnoses;
}

/** How a model behaves on these rows. Their targets are not needed. */
export async function examine(model: ModelData, table: Table): Promise<Examination> {
  const { encoding, members } = model;
  const [columns, { rows }] = [rawInputs(table, encoding), table];
  const dense = members.filter(({ network }) => denseLayers(network));
  const notes = [...table.notes, ...unseenCategories(table, encoding)];
  if (dense.length < members.length) notes.push('Ranks and idle units are measured for dense networks only.');
  const diagnoses = await diagnosesOf(model, dense, columns, rows);
  return { sensitivities: rankInputs(model, columns, rows), diagnoses, notes };
}

/** Classifiers that should get every row right, and have not. */
import { type Dataset, subset } from '../data/dataset.ts';
import { meanOutputs } from '../engine/predict/predictor.ts';
import { liveWeights, type Member } from '../network/network.ts';
import type { Growth } from './grow.ts';
import { errorRate } from './measures.ts';
import { hasMissedStructure } from './missed-structure.ts';
import { search } from './search/search.ts';
import { fitSingle, startingShapes } from './single.ts';
import type { Fitted, Study } from './study.ts';

/** With so many rows to a weight, a network cannot have learnt the labels by heart. */
const ROWS_PER_WEIGHT = 4;
const FEW_ERRORS = 0.01;
const SHARE = 0.25;

const errorOf = ({ members }: Pick<Fitted, 'members'>, data: Dataset) =>
  errorRate(meanOutputs(members, data.x, data.rows), data);

/** For a classifier that has taken an intricate pattern for noise. */
async function fitIntricate(study: Study, fitted: Fitted): Promise<Fitted> {
  const shapes = startingShapes(study);
  const closer = await fitSingle(study, { ...shapes, networks: shapes.networks.toReversed(), separates: true });
  const note = 'Neighbouring rows agree too well for the labels to be noisy, so they were fitted closely.';
  return errorOf(closer, study.data) < errorOf(fitted, study.data) / 2 ? { ...closer, notes: [note] } : fitted;
}

/** If a small network can get the last few rows right too, they were no noise. */
async function fitLastRows(study: Study, fitted: Fitted, { member, outputs }: Growth): Promise<Fitted> {
  const { data, folds } = study;
  const isSmall = (own: Member) => ROWS_PER_WEIGHT * liveWeights([own]) <= data.rows;
  if (!isSmall(member)) return fitted;
  const [, deep] = startingShapes(study).networks;
  const [work, chains] = [SHARE * study.work, [{ network: member.network, start: member.weights }, { network: deep }]];
  const { best } = await search(study, { data, chains, work, ahead: 0, separates: true });
  if (!isSmall(best) || errorOf({ members: [best] }, data) > 0) return fitted;
  const stop = study.interruption ?? { code: 'converged', message: 'every row gets its class.' };
  const notes = ['One small network tells the classes apart exactly, so the labels hold no noise.'];
  return { members: [best], stop, notes, heldOut: { rows: folds[0].held, outputs } };
}

export async function separated(study: Study, fitted: Fitted, growth?: Growth): Promise<Fitted> {
  const { heldOut } = fitted;
  if (!study.classifies || !heldOut || study.interruption) return fitted;
  const heldError = errorRate(heldOut.outputs, subset(study.data, heldOut.rows));
  if (hasMissedStructure(study, heldError)) return fitIntricate(study, fitted);
  const wrong = errorOf(fitted, study.data);
  return growth && wrong > 0 && wrong < FEW_ERRORS ? fitLastRows(study, fitted, growth) : fitted;
}

/** The model file. */
import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import { type Encoding, encodingSchema, features, outputWidth } from '../data/encoding.ts';
import { denseLayers, type Member, outputCount, sizeOf, weightCount } from '../network/network.ts';
import { networkSchema } from '../network/schema.ts';
import { networksProblem } from './limits.ts';
import { marginSchema, unpackMargin } from './margin.ts';
import { type ModelData, provenanceSchema } from './model.ts';
import { uncertaintySchema, unpackRoot, unpackSupports } from './uncertainty.ts';
import { packedWeightsSchema, packWeights, unpackWeights } from './weights.ts';

const FORMAT = 'tightfit-model';
/** Version 2 only adds keys, so the same schema reads both. */
const VERSION = 2;

const headSchema = v.object({ format: v.literal(FORMAT), version: v.pipe(v.number(), v.integer(), v.minValue(1)) });
const mixSchema = v.array(v.array(v.pipe(v.number(), v.finite())));
const memberSchema = v.strictObject({
  network: networkSchema,
  weights: packedWeightsSchema,
  mix: v.optional(mixSchema),
  plain: v.optional(v.literal(true)),
});
const membersSchema = v.pipe(v.array(memberSchema), v.nonEmpty());
const fileSchema = v.strictObject({
  ...headSchema.entries,
  encoding: encodingSchema,
  provenance: provenanceSchema,
  members: membersSchema,
  uncertainty: v.optional(uncertaintySchema),
  margin: v.optional(marginSchema),
  teacher: v.optional(membersSchema),
});

const packMembers = (members: readonly Member[]) =>
  members.map(({ network, weights, mix, plain }) => ({ network, weights: packWeights(weights), mix, plain }));

export function modelToJson({ encoding, provenance, members, uncertainty, margin, teacher }: ModelData): object {
  const head = { format: FORMAT, version: VERSION, encoding, provenance };
  return { ...head, members: packMembers(members), uncertainty, margin, teacher: teacher && packMembers(teacher) };
}

function unpackMembers(packed: v.InferOutput<typeof membersSchema>, encoding: Encoding): Member[] {
  const inputs = features(encoding).length;
  const problem = networksProblem(packed.map(({ network }) => network));
  if (problem) throw new Error(problem);
  return packed.map(({ network, weights, ...rest }) => {
    const { mix } = rest;
    const outputs = outputCount(network);
    const isMixable = mix?.every(({ length }) => length === outputs) ?? true;
    if (sizeOf(network.input) !== inputs || (mix?.length ?? outputs) !== outputWidth(encoding) || !isMixable)
      throw new Error("a network's sizes do not match the columns");
    if (rest.plain && !packed.every((own) => own.network.basis || denseLayers(own.network)))
      throw new Error('only dense networks can read the inputs in two ways');
    return { network, weights: unpackWeights(weights, weightCount(network)), ...rest };
  });
}

function readModel(json: unknown): ModelData {
  if (!v.is(headSchema, json)) throw new Error('it is not a tightfit model');
  if (json.version > VERSION)
    throw new Error(`its format version ${json.version} is newer than this tightfit's ${VERSION}. Upgrade tightfit`);
  const parsed = v.safeParse(fileSchema, json, { abortEarly: true });
  if (!parsed.success) throw new Error(`${v.getDotPath(parsed.issues[0])}: ${parsed.issues[0].message.slice(0, 200)}`);
  const { encoding, provenance, uncertainty, margin, teacher } = parsed.output;
  const members = unpackMembers(parsed.output.members, encoding);
  if (uncertainty?.basis === 'kernel') unpackSupports(uncertainty, encoding);
  else if (uncertainty) unpackRoot(uncertainty, encoding, members);
  if (margin) unpackMargin(margin, encoding);
  return { encoding, provenance, members, uncertainty, margin, teacher: teacher && unpackMembers(teacher, encoding) };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(text.includes(FORMAT) ? 'it is cut short or damaged' : 'it is not a tightfit model');
  }
}

/** Reads a model file's text, or its parsed JSON. `source` names it in messages. */
export function parseModel(content: string | object, source = 'The model'): ModelData {
  try {
    return readModel(typeof content === 'string' ? parseJson(content) : content);
  } catch (error) {
    throw new InputError(`${source} cannot be loaded: ${(error as Error).message}.`);
  }
}

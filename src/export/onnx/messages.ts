/** The few messages of onnx.proto that a model needs. The numbers are its field numbers. */
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

export type Message = Uint8Array<ArrayBuffer>;
type Value = number | string | Uint8Array;

export const TYPES = {
  float: { code: 1, array: (values: ArrayLike<number>) => Float32Array.from(values) },
  double: { code: 11, array: (values: ArrayLike<number>) => Float64Array.from(values) },
  bool: { code: 9, array: (values: ArrayLike<number>) => Uint8Array.from(values) },
  int64: { code: 7, array: (values: ArrayLike<number>) => BigInt64Array.from(values, BigInt) },
};
export type Type = keyof typeof TYPES;

/** Old enough for nearly every runtime and converter. */
const [IR_VERSION, OPSET] = [7, 13];

function message(fields: Record<number, Value | readonly Value[]>): Message {
  const writer = new BinaryWriter();
  for (const [field, values] of Object.entries(fields))
    for (const value of [values].flat()) {
      if (typeof value === 'number') writer.tag(Number(field), WireType.Varint).int64(value);
      else if (typeof value === 'string') writer.tag(Number(field), WireType.LengthDelimited).string(value);
      else writer.tag(Number(field), WireType.LengthDelimited).bytes(value);
    }
  return writer.finish();
}

export const tensor = (name: string, type: Type, shape: readonly number[], values: ArrayLike<number>): Message =>
  message({ 1: shape, 2: TYPES[type].code, 8: name, 9: new Uint8Array(TYPES[type].array(values).buffer) });

export type Attributes = Readonly<Record<string, number | readonly number[] | Message>>;

export function node(
  operator: string,
  inputs: readonly string[],
  outputs: readonly string[],
  attributes: Attributes,
): Message {
  const [INT, GRAPH, INTS] = [2, 5, 7];
  const listed = Object.entries(attributes).map(([name, value]) => {
    if (value instanceof Uint8Array) return message({ 1: name, 6: value, 20: GRAPH });
    return message(typeof value === 'number' ? { 1: name, 3: value, 20: INT } : { 1: name, 8: value, 20: INTS });
  });
  return message({ 1: inputs, 2: outputs, 3: `${outputs[0]}_node`, 4: operator, 5: listed });
}

/** A matrix with any number of rows or, without `columns`, a single value. */
export function port(name: string, type: Type, columns?: number): Message {
  const shape = message({ 1: columns === undefined ? [] : [message({ 2: 'rows' }), message({ 1: columns })] });
  return message({ 1: name, 2: message({ 1: message({ 1: TYPES[type].code, 2: shape }) }) });
}

interface GraphParts {
  readonly nodes: readonly Message[];
  readonly constants?: readonly Message[];
  readonly inputs: readonly Message[];
  readonly outputs: readonly Message[];
}

export const graphMessage = (name: string, { nodes, constants = [], inputs, outputs }: GraphParts): Message =>
  message({ 1: nodes, 2: name, 5: constants, 11: inputs, 12: outputs });

export const modelMessage = (
  graph: Message,
  description: string,
  metadata: Readonly<Record<string, string>>,
): Message =>
  message({
    1: IR_VERSION,
    2: 'tightfit',
    6: description,
    7: graph,
    8: message({ 1: '', 2: OPSET }),
    14: Object.entries(metadata).map(([key, value]) => message({ 1: key, 2: value })),
  });

/** An ONNX model from a matrix of raw inputs to a matrix of raw outputs. */
import { namesOf } from '../columns.ts';
import type { Job, Written } from '../language.ts';
import { Graph } from '../onnx/graph.ts';
import { graphMessage, modelMessage, port, TYPES } from '../onnx/messages.ts';
import { addSteps } from '../onnx/steps.ts';
import { planOf } from '../plan/plan.ts';
import { INPUT, OUTPUT } from '../plan/step.ts';

export function write({ encoding, operations, name, precision, arithmetic, header }: Job): Written {
  const [graph, names] = [new Graph(arithmetic), namesOf(encoding)];
  const converts = precision !== arithmetic;
  const input = converts ? graph.apply('Cast', [INPUT], { to: TYPES[arithmetic].code }) : INPUT;
  const result = addSteps(graph, planOf(operations, { tablesFrom: 2 }), input, operations.inputs);
  if (converts) graph.apply('Cast', [result], { to: TYPES[precision].code }, OUTPUT);
  else graph.apply('Identity', [result], {}, OUTPUT);
  const whole = graphMessage(name, {
    nodes: graph.nodes,
    constants: graph.constants,
    inputs: [port(INPUT, precision, names.inputs.length)],
    outputs: [port(OUTPUT, precision, names.outputs.length)],
  });
  const metadata = Object.fromEntries(Object.entries(names).map(([key, own]) => [key, JSON.stringify(own)]));
  return { content: modelMessage(whole, header.join('\n'), metadata) };
}

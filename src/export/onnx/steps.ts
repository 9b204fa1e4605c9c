/** Steps as operators on matrices, which have a line for each row. */
import { indices } from '../../core/arrays.ts';
import { add, type Formula, greater, variable } from '../../core/formula.ts';
import { INPUT, isFull, isPlace, isTable, OUTPUT, one, type Place, type Step, type StepOf } from '../plan/step.ts';
import { readsAll, sumsTables } from '../plan/tables.ts';
import type { Variable } from '../rewrite.ts';
import type { Graph } from './graph.ts';

/** Where a place's elements lie, counted from its start. */
const offsetsOf = ({ along }: Place, count: number): ArrayLike<number> =>
  typeof along === 'number' ? indices(along ? count : 1).map((element) => element * along) : along.values;

/** Adds the steps' nodes to the graph, and gives the tensor of the outputs. */
export function addSteps(graph: Graph, steps: readonly Step[], input: string, inputs: number): string {
  const real = graph.precision;
  /** The present tensor of each vector and counter. */
  const tensors = new Map([[INPUT, input]]);
  const tensorOf = (name: string) => tensors.get(name) ?? name;

  function read(leaf: Variable, count: number): string {
    if (!isPlace(leaf)) return tensorOf(leaf.name);
    const { array, start, along } = leaf;
    const [whole, size] = isTable(array)
      ? [graph.constant(array.whole ? 'int64' : real, array.values), array.values.length]
      : [tensorOf(array.name), array.size];
    if (size === 1 || (along === 1 && count === size)) return whole;
    const offsets = variable(graph.constant('int64', offsetsOf(leaf, count)));
    const positions = graph.compute(add(offsets, start), 'int64', (own) => read(own, 1));
    return graph.apply('Gather', [whole, positions], { axis: isTable(array) ? 0 : 1 });
  }

  function compute(value: Formula, count: number): string {
    const first = one({ name: INPUT, size: inputs }, 0);
    // Zero whatever the input holds. A constant would not have a line for each row.
    const zeros = () => add(greater(first, first), variable(graph.constant(real, new Float64Array(count))));
    return graph.compute(isFull(value) ? value : add(zeros(), value), real, (leaf) => read(leaf, count));
  }

  function set({ parts }: StepOf<'set'>): string {
    const pieces = parts.map(({ value, count }) => compute(value, count));
    if (pieces.length === 1) return pieces[0];
    const joined = graph.apply('Concat', pieces, { axis: 1 });
    const positions = parts.flatMap(({ to, count }) =>
      Array.from(offsetsOf(to, count), (offset) => offset + (to.start as Formula & { value: number }).value),
    );
    if (positions.every((position, i) => position === i)) return joined;
    const order = indices(positions.length).sort((a, b) => positions[a] - positions[b]);
    return graph.apply('Gather', [joined, graph.constant('int64', order)], { axis: 1 });
  }

  function sums({ sums, label, from }: StepOf<'sums'>): string {
    const { corners, window, units, size } = sums;
    const byInput = Array.from(window, (_, i) => units.map(({ weights }) => weights[i])).flat();
    const weights = graph.constant(real, byInput, [window.length, units.length]);
    // The bias is added apart, or the runtime would fuse Gemm and the activation, for which it has no kernel in double.
    const biased = (product: string) =>
      graph.apply('Add', [product, graph.constant(real, sumsTables(sums, label).biases.values)]);
    // ONNX Runtime would fold a scalar factor of the input into a MatMul, and round it to float there.
    if (readsAll(sums, from.size)) return biased(graph.apply('Gemm', [tensorOf(from.name), weights]));
    // Windows are gathered, because ONNX Runtime has no Conv in double.
    const positions = graph.apply('Add', [
      graph.constant('int64', corners, [corners.length, 1]),
      graph.constant('int64', window),
    ]);
    const windows = graph.apply('Gather', [tensorOf(from.name), positions], { axis: 1 });
    return graph.reshape(biased(graph.apply('MatMul', [windows, weights])), size);
  }

  function reduce({ op, value, count }: StepOf<'reduce'>): string {
    const values = compute(value, count);
    return op === 'sumOver'
      ? graph.apply('ReduceSum', [values, graph.constant('int64', [1])])
      : graph.apply('ReduceMax', [values], { axes: [1] });
  }

  function repeat({ counter, count, body }: StepOf<'repeat'>): void {
    const changed = body.flatMap((step) => ('to' in step ? [step.to] : []));
    const present = () => changed.map(({ name }) => tensorOf(name));
    const become = (own: readonly string[]) => changed.map(({ name }, i) => tensors.set(name, own[i]));
    const carried = changed.map(({ name, size }) => ({ tensor: tensorOf(name), columns: size }));
    const after = graph.loop(count, carried, (turn, before) => {
      tensors.set(counter, turn);
      become(before);
      body.forEach(run);
      return present();
    });
    become(after);
  }

  function run(step: Step): void {
    if (step.kind === 'comment') return;
    if (step.kind === 'repeat') repeat(step);
    else tensors.set(step.to.name, step.kind === 'set' ? set(step) : step.kind === 'sums' ? sums(step) : reduce(step));
  }

  steps.forEach(run);
  return tensorOf(OUTPUT);
}

/** The kernels of one design. Each is generated on first use, and kept for the next engine of that design. */
import {
  call,
  hold,
  type Kernel,
  kernel,
  loop,
  plus,
  quotient,
  times,
  type ValueType,
  type Variable,
} from '../../wasm/code.ts';
import { features } from '../../wasm/features.ts';
import { VECTOR_BYTES, f32 as v } from '../../wasm/lanes.ts';
import { compile, type Program } from '../../wasm/program.ts';
import { type Layout, layOut } from './layout.ts';
import { type Design, type GradientUse, PLANES, type Share, type Stage, type Weights } from './stage.ts';
import { accumulating, squaring, updating } from './update.ts';

const ROWS = { from: 'i32', to: 'i32', slot: 'i32', scratch: 'i32', training: 'i32', smoothing: 'f32' } as const;
const SHARE = {
  part: 'i32',
  parts: 'i32',
  rows: 'i32',
  scratch: 'i32',
  rate: 'f32',
  scale: 'f32',
  keep: 'f32',
} as const;

/** A kernel that calls one function for each item. Apart, they get their own registers and are optimised sooner. */
function inTurn<Name extends string, Item>(
  parameters: Record<Name, ValueType>,
  items: readonly Item[],
  emit: (item: Item, args: Record<Name, Variable>) => void,
): Kernel {
  const callees = items.map((item) => kernel(parameters, (args) => emit(item, args)));
  return kernel(parameters, (args) => {
    for (const callee of callees) call(callee, ...Object.values<Variable>(args));
  });
}

function storedGradient({ at, bytes, planeBytes }: Weights, { part, parts }: Share, use: GradientUse): void {
  const edges = [part, plus(part, 1)].map((edge) => quotient(times(edge, bytes / VECTOR_BYTES), parts));
  const [from, to] = edges.map((vector) => plus(times(vector, VECTOR_BYTES), at));
  loop(from, to, VECTOR_BYTES, (address) => use(address, [hold(v.load(address, PLANES.gradient * planeBytes))]));
}

const withWeights = (layout: Layout, emit: (stage: Stage, weights: Weights, share: Share) => void) =>
  inTurn(SHARE, layout.stages, (stage, share) => stage.weights && emit(stage, stage.weights, share));

export type KernelName =
  'forward' | 'backward' | 'learn' | 'measure' | 'accumulate' | 'measureStored' | 'learnStored' | 'refresh' | 'settle';

const generators: Record<KernelName, (layout: Layout, masked: boolean) => Kernel> = {
  forward: ({ stages }, masked) => inTurn(ROWS, stages, (stage, rows) => stage.forward(rows, masked)),
  backward: ({ stages }) => inTurn(ROWS, [...stages].reverse(), (stage, rows) => stage.backward?.(rows)),
  /** Updates each weight as soon as its gradient is known. */
  learn: (layout, masked) =>
    withWeights(layout, (stage, weights, share) => {
      if (stage.learn) stage.learn(share, masked);
      else stage.gradient?.(share, updating(layout.design.rule, weights, masked, share));
      stage.refresh?.(share);
    }),
  /** The gradient's squared length, without storing the gradient. */
  measure: (layout, masked) =>
    withWeights(layout, (stage, weights, share) =>
      squaring(weights, masked, layout.squares, (use) => stage.gradient?.(share, use)),
    ),
  accumulate: (layout, masked) =>
    withWeights(layout, (stage, weights, share) => stage.gradient?.(share, accumulating(weights, masked, share))),
  measureStored: (layout) =>
    withWeights(layout, (_, weights, share) =>
      squaring(weights, false, layout.squares, (use) => storedGradient(weights, share, use)),
    ),
  learnStored: (layout, masked) =>
    withWeights(layout, (_, weights, share) =>
      storedGradient(weights, share, updating(layout.design.rule, weights, masked, share)),
    ),
  refresh: (layout) => withWeights(layout, (stage, _, share) => stage.refresh?.(share)),
  settle: (layout, masked) => withWeights(layout, (stage) => stage.settle?.(masked)),
};

const MOST_DESIGNS = 24;
const compiled = new Map<string, { layout: Layout; programs: Map<string, Program<'run'>> }>();

const keys = new WeakMap<Design, string>();

export function kernelsFor(design: Design) {
  const key = keys.get(design) ?? JSON.stringify([design, features()]);
  keys.set(design, key);
  const entry = compiled.get(key) ?? { layout: layOut(design), programs: new Map<string, Program<'run'>>() };
  // A map keeps its order, so the first key is the one that has been unused longest.
  compiled.delete(key);
  compiled.set(key, entry);
  if (compiled.size > MOST_DESIGNS) compiled.delete([...compiled.keys()][0]);
  const { layout, programs } = entry;
  function bind(memory: WebAssembly.Memory, name: KernelName, masked: boolean) {
    const variant = `${name} ${masked}`;
    const program = programs.get(variant) ?? compile({ run: generators[name](layout, masked) }, design.shared);
    programs.set(variant, program);
    return program(memory).run;
  }
  return { layout, bind };
}

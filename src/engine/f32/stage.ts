/** The parts from which a network's kernels are put together. Addresses and steps are in bytes. */
import { roundUp } from '../../core/arrays.ts';
import type { Loss } from '../../criteria/loss.ts';
import type { Network, PlacedLayer } from '../../network/network.ts';
import type { UpdateRule } from '../../optimize/updates/rule.ts';
import type { Int, Value } from '../../wasm/code.ts';
import type { MemoryPlan } from '../../wasm/memory.ts';
import type { Tensor } from './tensor.ts';

/** All that kernels and memory layout depend on. It is plain data, so that another thread can make the same kernels. */
export interface Design {
  readonly network: Network;
  readonly loss: Loss;
  readonly rule: Omit<UpdateRule, 'rateAt'>;
  readonly batch: number;
  /** A value that so many inputs have that skipping them pays. */
  readonly background?: number;
  readonly shared: boolean;
}

/** What a stage needs to lay itself out. */
export interface Site {
  readonly design: Design;
  readonly plan: MemoryPlan;
  /** How many rows the tensors hold. */
  readonly capacity: number;
  /** Rows are shared out among threads in multiples of this, and sums over rows are first taken over so many. */
  readonly grain: number;
  /** Asks that each thread's scratch memory be at least so large. */
  needScratch(bytes: number): void;
}

/** The rows of the tensors that one call works on. Row 0 is at `slot` in the window. */
export type RowRange = Readonly<Record<'from' | 'to' | 'slot' | 'scratch' | 'training' | 'smoothing', Value>>;
/** One of `parts` shares of the weights, in a step whose tensors hold `rows` rows. */
export type Share = Readonly<Record<'part' | 'parts' | 'rows' | 'scratch' | 'rate' | 'scale' | 'keep', Value>>;

/** Takes the gradient of consecutive vectors of weights while it is still in registers. */
export type GradientUse = (at: Int, gradients: readonly Value[]) => void;

/** A layer's weights, followed by planes of the same layout: gradient, mask, and the rule's state. */
export interface Weights {
  readonly placed: PlacedLayer;
  readonly at: number;
  readonly bytes: number;
  readonly planeBytes: number;
  /** Whether the mask is needed even when the user sets none. */
  readonly hasHoles: boolean;
  /** Where a weight lies, from `at`. `input` = `fanIn` is the bias. */
  offsetOf(unit: number, input: number): number;
}
export const PLANES = { weight: 0, gradient: 1, mask: 2, state: 3 };

export function planWeights(site: Site, block: Omit<Weights, 'at' | 'planeBytes'>): Weights {
  // The skew keeps a weight and its state out of the same cache set.
  const planeBytes = roundUp(block.bytes, 4096) + 832;
  const planes = PLANES.state + Object.keys(site.design.rule.state).length;
  return { ...block, planeBytes, at: site.plan.reserve(planes, planeBytes) };
}

/** One layer, or a few that are fused. Its methods emit code. */
export interface Stage {
  readonly output: Tensor;
  readonly weights?: Weights;
  /** Writes the output's values, and puts their slopes in its deltas. */
  forward(rows: RowRange, masked: boolean): void;
  /** Multiplies the input's deltas by the loss's gradient with respect to the input's values. */
  backward?(rows: RowRange): void;
  gradient?(share: Share, use: GradientUse): void;
  /** Renews what is derived from the share's weights. */
  refresh?(share: Share): void;
  /** Makes the rule's step, for a stage that has a quicker way than through `gradient`. */
  learn?(share: Share, masked: boolean): void;
  /** Catches up all weights that lag. It comes after every pass, and between a change from outside and the next pass. */
  settle?(masked: boolean): void;
}

/** Arithmetic on 128-bit vectors of either precision. */
import * as wasm from 'wasmati';
import { type Int, instruction, plus, statement, type Value } from './code.ts';
import { features } from './features.ts';

export type Precision = 'f32' | 'f64';
export const VECTOR_BYTES = 16;

export const vector =
  (apply: () => unknown) =>
  (...operands: Int[]): Value =>
    instruction('v128', apply, ...operands);

/** A constant offset rides in the instruction; any other is added to the address. */
const access = (apply: (memory: { offset: number }) => unknown, address: Int, offset: Int): [() => unknown, Int] =>
  typeof offset === 'number' ? [() => apply({ offset }), address] : [() => apply({ offset: 0 }), plus(address, offset)];

function lanesOf(precision: Precision) {
  const single = precision === 'f32';
  const [floats, bits] = single ? [wasm.f32x4, wasm.i32x4] : [wasm.f64x2, wasm.i64x2];
  const bytes = single ? 4 : 8;
  const [add, mul] = [vector(floats.add), vector(floats.mul)];
  const storeLane = single ? wasm.v128.store32_lane : wasm.v128.store64_lane;
  return {
    precision,
    /** The size of one number. */
    bytes,
    /** How many numbers a vector holds. */
    width: VECTOR_BYTES / bytes,
    add,
    mul,
    sub: vector(floats.sub),
    div: vector(floats.div),
    max: vector(floats.pmax),
    min: vector(floats.pmin),
    abs: vector(floats.abs),
    sqrt: vector(floats.sqrt),
    /** a · b + c, fused where the runtime allows it. */
    mulAdd: (a: Value, b: Value, c: Value) =>
      features().fusedMultiplyAdd ? vector(floats.relaxed_madd)(a, b, c) : add(mul(a, b), c),
    /** Comparisons give a mask, for `and` and `select`. */
    greater: vector(floats.gt),
    equal: vector(floats.eq),
    and: vector(wasm.v128.and),
    or: vector(wasm.v128.or),
    select: (mask: Value, yes: Value, no: Value) => vector(wasm.v128.bitselect)(yes, no, mask),
    addBits: vector(bits.add),

    shiftLeft: vector(bits.shl),
    shiftRight: vector(bits.shr_u),
    splat: vector(floats.splat),
    constant: (value: number) =>
      vector(() =>
        single ? wasm.v128.const('f32x4', [value, value, value, value]) : wasm.v128.const('f64x2', [value, value]),
      )(),
    lane: (value: Value, lane: number) => instruction(precision, () => floats.extract_lane(lane), value),
    load: (address: Int, offset: Int = 0) => instruction('v128', ...access(wasm.v128.load, address, offset)),
    /** One number from memory, in every lane. */
    loadSplat: (address: Int, offset: Int = 0) =>
      instruction('v128', ...access(single ? wasm.v128.load32_splat : wasm.v128.load64_splat, address, offset)),
    store: (address: Int, offset: Int, value: Value) => statement(...access(wasm.v128.store, address, offset), value),
    storeLane: (address: Int, offset: Int, value: Value, lane: number) =>
      statement(...access((memory) => storeLane(memory, lane), address, offset), value),
  };
}

export type Lanes = ReturnType<typeof lanesOf>;
export const f32: Lanes = lanesOf('f32');
export const f64: Lanes = lanesOf('f64');

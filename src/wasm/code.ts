/** Structured statements and integer arithmetic over wasmati's stack machine. */
import * as wasm from 'wasmati';

export type ValueType = 'i32' | 'f32' | 'f64' | 'v128';

/** An expression. It is computed anew wherever it is used; `hold` computes it once. */
export interface Value {
  readonly type: ValueType;
  emit(): void;
}
export interface Variable extends Value {
  set(value: Int): void;
}
/** An integer or an address. A plain number is known while generating, and is folded into the code. */
export type Int = Value | number;
export type Kernel = wasm.Dependency.Func;

interface Scope {
  types: ValueType[];
  slots: wasm.Local[];
  statements: (() => void)[];
}
// The kernel being written. Generation is synchronous, so one at a time is enough.
let scope: Scope;

const push = (value: Int) => (typeof value === 'number' ? wasm.i32.const(value) : value.emit());

/** Applies a wasmati instruction to operands. */
export function instruction(type: ValueType, apply: () => unknown, ...operands: Int[]): Value {
  return {
    type,
    emit() {
      operands.forEach(push);
      apply();
    },
  };
}

/** Applies a wasmati instruction that leaves no result. */
export function statement(apply: () => unknown, ...operands: Int[]): void {
  scope.statements.push(instruction('i32', apply, ...operands).emit);
}

function declare(type: ValueType): Variable {
  const owner = scope;
  const index = owner.types.push(type) - 1;
  return {
    type,
    emit: () => wasm.local.get(owner.slots[index]),
    set: (value) => statement(() => wasm.local.set(owner.slots[index]), value),
  };
}

/** A local variable that starts at `value`. */
export function hold(value: Int): Variable {
  const local = declare(typeof value === 'number' ? 'i32' : value.type);
  local.set(value);
  return local;
}

function block(body: () => void): () => void {
  const outer = scope.statements;
  const inner: Scope['statements'] = [];
  scope.statements = inner;
  body();
  scope.statements = outer;
  return () => {
    for (const emit of inner) emit();
  };
}

/** Emits copies of a body statement by statement in turn, so that the processor overlaps their long chains. */
export function interleaved(copies: number, body: (copy: number) => void): void {
  const outer = scope.statements;
  const lists = Array.from({ length: copies }, (_, copy) => {
    scope.statements = [];
    body(copy);
    return scope.statements;
  });
  scope.statements = outer;
  for (const at of lists[0].keys()) for (const list of lists) outer.push(list[at]);
}

export function when(condition: Int, then: () => void, otherwise?: () => void): void {
  const [first, second] = [block(then), otherwise && block(otherwise)];
  statement(() => wasm.if_(null, first, second), condition);
}

/** Runs the body once, then again while the condition holds. */
export function doWhile(body: () => void, condition: Int): void {
  const emitBody = block(body);
  statement(() =>
    wasm.loop(null, (again) => {
      emitBody();
      push(condition);
      wasm.br_if(again);
    }),
  );
}

/** `for (i = from; i < to; i += step)`. */
export function loop(from: Int, to: Int, step: Int, body: (i: Value) => void): void {
  const i = hold(from);
  const end = typeof to === 'number' ? to : hold(to);
  when(less(i, end), () =>
    doWhile(
      () => {
        body(i);
        advance(i, step);
      },
      less(i, end),
    ),
  );
}

/** Covers 0 to `total` in blocks of `size`, and then one shorter block if need be. */
export function blocks(total: number, size: number, body: (first: Int, count: number) => void): void {
  const whole = total - (total % size);
  if (whole === size) body(0, size);
  else if (whole > 0) loop(0, whole, size, (first) => body(first, size));
  if (whole < total) body(whole, total - whole);
}

const integer =
  (apply: () => unknown, fold: (a: number, b: number) => number, neutral?: number) =>
  (a: Int, b: Int): Int => {
    if (typeof a === 'number' && typeof b === 'number') return fold(a, b);
    return b === neutral ? a : instruction('i32', apply, a, b);
  };

export const plus = integer(wasm.i32.add, (a, b) => a + b, 0);
export const minus = integer(wasm.i32.sub, (a, b) => a - b, 0);
export const times = integer(wasm.i32.mul, (a, b) => a * b, 1);
export const bitAnd = integer(wasm.i32.and, (a, b) => a & b);
export const quotient = integer(wasm.i32.div_u, (a, b) => Math.floor(a / b), 1);
export const differs = integer(wasm.i32.ne, (a, b) => Number(a !== b));
export const less = integer(wasm.i32.lt_s, (a, b) => Number(a < b));
export const smaller = (a: Int, b: Int): Value => instruction('i32', () => wasm.select(), a, b, less(a, b));
export const advance = (pointer: Variable, step: Int): void => pointer.set(plus(pointer, step));

/** Any 32 bits, such as an address or a count from a table in memory. */
export const loadInt = (address: Int, offset = 0): Value =>
  instruction('i32', () => wasm.i32.load({ offset }), address);
export const storeInt = (address: Int, offset: number, value: Int): void =>
  statement(() => wasm.i32.store({ offset }), address, value);

/** Defines a function. Its parameters are passed in the order in which they are named. */
export function kernel<Name extends string>(
  parameters: Record<Name, ValueType>,
  body: (args: Record<Name, Variable>) => void,
): Kernel {
  const outer = scope;
  const own: Scope = { types: [], slots: [], statements: [] };
  scope = own;
  const declared = Object.entries<ValueType>(parameters).map(([name, type]) => [name, declare(type)]);
  const emitBody = block(() => body(Object.fromEntries(declared)));
  scope = outer;
  const types = own.types.map((kind) => ({ kind }));
  // wasmati types signatures as tuples, and these are known only at run time.
  const signature = { in: types.slice(0, declared.length) as [], locals: types.slice(declared.length) as [] };
  return wasm.func({ ...signature, out: [] }, (args, locals) => {
    own.slots = [...args, ...locals];
    emitBody();
  });
}

export const call = (callee: Kernel, ...args: Int[]): void => statement(() => wasm.call(callee), ...args);

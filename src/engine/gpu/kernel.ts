/** A shader as data, and the calling convention that all shaders share. */

/** Every core WebGPU adapter allows workgroups of so many threads, and 16 KiB of memory for each. */
export const THREADS = 256;

export interface Kernel {
  /** Arrays of f32, by the names that the code uses. */
  readonly reads?: Readonly<Record<string, GPUBuffer>>;
  readonly writes: Readonly<Record<string, GPUBuffer>>;
  /** Arrays of u32, which it reads. */
  readonly integers?: Readonly<Record<string, GPUBuffer>>;
  readonly declarations?: string;
  /** It sees `block`, its workgroup's number `group` and its place `thread` there. Spare groups may be started. */
  readonly body: string;
  readonly threads?: number;
  /** How many workgroups a block of so many rows needs. */
  groups(rows: number): number;
}

/** What the kernels are told about the rows in the tensors, which are a batch or a part of one. */
const BLOCK_FIELDS = {
  /** The place of its first row in the window. */
  slot: 'u32',
  rows: 'u32',
  batchSlot: 'u32',
  batchRows: 'u32',
  /** The place of its first row in the pass. */
  position: 'u32',
  seed: 'u32',
  rate: 'f32',
  lambda: 'f32',
  cutoff: 'f32',
  smoothing: 'f32',
} as const;
export type Block = Readonly<Record<keyof typeof BLOCK_FIELDS, number>>;
export const BLOCK_BYTES = 48;

export function writeBlock(view: DataView, at: number, block: Partial<Block>): void {
  for (const [index, [name, type]] of Object.entries(BLOCK_FIELDS).entries())
    view[type === 'u32' ? 'setUint32' : 'setFloat32'](at + 4 * index, block[name as keyof Block] ?? 0, true);
}

export function bindingsOf({ reads = {}, writes, integers = {} }: Kernel) {
  const list = (buffers: Kernel['writes'], access: 'read' | 'read_write', type: string) =>
    Object.entries(buffers).map(([name, buffer]) => ({ name, buffer, access, type }));
  return [...list(reads, 'read', 'f32'), ...list(writes, 'read_write', 'f32'), ...list(integers, 'read', 'u32')];
}

export function shaderOf(kernel: Kernel): string {
  const fields = Object.entries(BLOCK_FIELDS).map(([name, type]) => `${name}: ${type}`);
  const arrays = bindingsOf(kernel).map(
    ({ name, access, type }, i) => `@group(1) @binding(${i}) var<storage, ${access}> ${name}: array<${type}>;`,
  );
  return `struct Block { ${fields.join(', ')} }
    @group(0) @binding(0) var<uniform> block: Block;
    ${arrays.join('\n')}
    ${kernel.declarations ?? ''}
    @compute @workgroup_size(${kernel.threads ?? THREADS})
    fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u,
        @builtin(local_invocation_index) thread: u32) {
      let group = id.y * grid.x + id.x;
      ${kernel.body}
    }`;
}

/** A body that runs once for each `i` of the `width` items to a row. */
export const perItem = (width: number, body: string): Pick<Kernel, 'body' | 'groups'> => ({
  body: `let i = group * ${THREADS} + thread;
    if (i >= block.rows * ${width}) { return; }
    ${body}`,
  groups: (rows) => Math.ceil((rows * width) / THREADS),
});

/** Declares a function that combines one value from each thread of a workgroup, always in the same order. */
export const groupReduction = (name: string, combine: (a: string, b: string) => string): string => `
  var<workgroup> ${name}Parts: array<f32, ${THREADS}>;
  fn ${name}(thread: u32, value: f32) -> f32 {
    ${name}Parts[thread] = value;
    for (var half = ${THREADS / 2}u; half > 0; half /= 2) {
      workgroupBarrier();
      if (thread < half) { ${name}Parts[thread] = ${combine(`${name}Parts[thread]`, `${name}Parts[thread + half]`)}; }
    }
    return workgroupUniformLoad(&${name}Parts[0]);
  }`;
export const GROUP_SUM = groupReduction('groupSum', (a, b) => `${a} + ${b}`);

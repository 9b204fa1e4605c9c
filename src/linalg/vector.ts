/** Σ a[offset + i] · b[i], for i from `from` on. Four sums hide the latency of an addition. */
export function dot(a: Float64Array, b: Float64Array, offset = 0, from = 0): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let i = from;
  for (; i + 3 < b.length; i += 4) {
    first += a[offset + i] * b[i];
    second += a[offset + i + 1] * b[i + 1];
    third += a[offset + i + 2] * b[i + 2];
    fourth += a[offset + i + 3] * b[i + 3];
  }
  for (; i < b.length; i++) first += a[offset + i] * b[i];
  return first + second + (third + fourth);
}

export const norm = (a: Float64Array): number => Math.sqrt(dot(a, a));

/** a + factor · b, as a new vector. */
export function addScaled(a: Float64Array, factor: number, b: Float64Array): Float64Array {
  const result = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = a[i] + factor * b[i];
  return result;
}

export function scaled(a: Float64Array, factor: number): Float64Array {
  const result = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = factor * a[i];
  return result;
}

export function identical(a: Float64Array, b: Float64Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

/** Entry by entry. */
export function product(a: Float64Array, b: Float64Array): Float64Array {
  const result = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = a[i] * b[i];
  return result;
}

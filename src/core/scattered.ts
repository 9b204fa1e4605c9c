/** The `index`th of a series of positions below `length` that the golden ratio spreads evenly and without a period. */
export const scattered = (index: number, length: number): number =>
  Math.floor(((index * 0.6180339887498949) % 1) * length);

/** Up to `most` different positions below `length`, in rising order, spread evenly and without a period. */
export function evenSample(length: number, most: number): Int32Array {
  const count = Math.min(length, most);
  const start = (stretch: number) => Math.floor((stretch * length) / count);
  return Int32Array.from({ length: count }, (_, at) => start(at) + scattered(at, start(at + 1) - start(at)));
}

declare module 'd3-contour' {
  interface Contours {
    size(size: [width: number, height: number]): Contours;
    /** Polygons, each of rings, each of points. */
    contour(values: ArrayLike<number>, threshold: number): { coordinates: number[][][][] };
  }
  export function contours(): Contours;
}

/** These read on light and on dark pages. */
export const BLUE = '#3b82d9';
export const ORANGE = '#e8772e';
export const RED = '#e0344b';
export const GREY = '#8792a2';
const PALETTE = [BLUE, ORANGE, '#2fa876', '#d9508a', '#9a6fe0', '#d4ad1f', '#3fb8cc', '#a5714e', '#8fb339', GREY];
export const DISTINCT_COLOURS = PALETTE.length;
export const colourOf = (index: number): string => PALETTE[index % PALETTE.length];

/** From low (0) to high (1), rising evenly in lightness. */
export const shadeAt = (share: number): string =>
  `oklch(${(32 + 60 * share).toFixed(1)}% .13 ${(300 - 195 * share).toFixed(0)})`;

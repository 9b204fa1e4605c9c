/** In pixels. The style sheet and the choice of ticks must agree on these. */
export const TICK_FONT = 12;
export const TICK_GAP = 6;
export const RIGHT_MARGIN = 16;
/** A figure is at least `narrow`, and gets more ticks once it is `wide`. */
export const WIDTHS = { narrow: 280, wide: 440 };
/** A4, less a browser's margins, and the size of a table's text on it. */
export const PAPER = { width: 700, font: 11 };
/** The least width of the names beside a chart. */
export const LEAST_NAME = 32;
/** In ems: the least width of a cell whose text is long enough to break anywhere. */
export const LONG_CELL = 9;

import { BLUE, RED } from './chart/colours.ts';
import { LEAST_NAME, LONG_CELL, PAPER, RIGHT_MARGIN, TICK_FONT, TICK_GAP, WIDTHS } from './chart/sizes.ts';

/** The style sheet of every page, for light and dark screens and for paper. */
export const STYLE = `
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2430; --faint: #5c6675; --rule: #dde2e9; --wash: #f4f6f9 }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #14181f; --ink: #e2e7ee; --faint: #9aa5b4; --rule: #303845; --wash: #1d232d }
}
* { box-sizing: border-box; print-color-adjust: exact }
body { margin: 0 auto; padding: 2rem 1rem 4rem; max-width: 62rem; background: var(--paper); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0 0 1rem; font-size: 1.6rem; line-height: 1.25 }
h2, .technical > summary { margin: 2rem 0 .5rem; padding-top: 1rem; border-top: 1px solid var(--rule);
  font-size: 1.15rem; font-weight: 700; break-after: avoid }
h3 { margin: 1.25rem 0 .25rem; font-size: 1rem; break-after: avoid }
summary { cursor: pointer }
p { margin: .5rem 0 }
ul { padding-left: 1.25rem }
figcaption, .note { color: var(--faint); font-size: .875rem }

.verdict { padding: .75rem 1.25rem; border-left: 5px solid var(--tone, ${BLUE}); border-radius: 4px;
  background: color-mix(in srgb, var(--tone, ${BLUE}) 11%, var(--paper)) }
.verdict.good { --tone: #2fa876 }
.verdict.warn { --tone: #e0872b }
.verdict.bad { --tone: ${RED} }
.verdict > :first-child { font-size: 1.2rem; font-weight: 700; line-height: 1.3 }
.verdict ul { margin: .5rem 0 }

/* A shadow shows while there is more to the right. */
.scroll { margin: .75rem 0; overflow-x: auto; background: linear-gradient(var(--paper) 0 0) right / 16px 100% no-repeat local,
  linear-gradient(to left, #8887, transparent) right / 14px 100% no-repeat }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
tr { break-inside: avoid }
th, td { overflow-wrap: normal; padding: .3em 0 .3em 1em; border-bottom: 1px solid var(--rule); text-align: right }
th { color: var(--faint); font-weight: 500; vertical-align: bottom }
.figure { white-space: nowrap }
.long { min-width: ${LONG_CELL}em; overflow-wrap: anywhere }
tr > :first-child { padding-left: 0; text-align: left }
.matrix tr > :not(:first-child) { min-width: 3em; padding: 2px; text-align: center; white-space: nowrap }
.matrix th:not(:first-child) { padding: .3em .4em }
.matrix tr > :first-child { padding-right: .75em }
.matrix td span { display: block; padding: .3em .35em; border-radius: 3px }

.grid { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, max(45%, 20rem)), 1fr)); gap: 0 2rem }
.grid.small { grid-template-columns: repeat(auto-fill, minmax(min(100%, ${WIDTHS.narrow + 8}px), 1fr)); gap: 0 1.5rem }
figure { container-type: inline-size; margin: .75rem 0; break-inside: avoid }
figcaption { margin-bottom: .4rem }
figcaption b { color: var(--ink) }
figure .name, .key, .chart { font-size: ${TICK_FONT}px; line-height: 1.3 }
.key { display: flex; flex-wrap: wrap; gap: .1rem 1rem; margin: 0 0 .4rem; padding: 0; list-style: none }
.key i, .track .dot { display: inline-block; width: 9px; height: 9px; border-radius: 50%; background: currentColor }
.key i { margin-right: 5px; vertical-align: middle }
.key .line { width: 16px; height: 3px; border-radius: 0 }
.key .band { width: 16px; border-radius: 0; opacity: .3 }
.key .ring { border: 2px solid; background: none }
.chart { display: grid; margin: 10px ${RIGHT_MARGIN}px 0 0 }
.chart svg { width: 100%; border: solid var(--faint); border-width: 0 0 1px 1px; fill: none; overflow: visible }
.chart svg * { vector-effect: non-scaling-stroke; stroke-linejoin: round }
.chart svg > :not(.dots) { clip-path: inset(0) view-box }
.chart .dots { stroke-linecap: round }
.chart .rules { stroke: var(--rule) }
.up, .across, .track { position: relative }
.up span, .across span { position: absolute; color: var(--faint); white-space: nowrap }
.up span { right: ${TICK_GAP}px; transform: translateY(50%) }
.axis, .ramp { grid-column: 2; text-align: center }
.across { height: 26px }
.across span { top: 9px; transform: translateX(-50%) }
.across span::before { content: ''; position: absolute; top: -9px; left: 50%; height: 5px; border-left: 1px solid }
.across.wide { display: none }
@container (min-width: ${WIDTHS.wide}px) { .across.wide { display: block } .across.narrow { display: none } }
.ramp { height: 10px; margin-top: 10px }
.strips > .name { min-width: ${LEAST_NAME}px; padding: 2px 8px 2px 0; text-align: right }
.track { background: linear-gradient(var(--rule), var(--rule)) center / 100% 1px no-repeat }
.track i { position: absolute; top: calc(50% - 4.5px); height: 9px }
.track .bar { min-width: 1px; background: ${BLUE} }
.track .bar:not(:only-child) { opacity: .3 }
.track .dot { margin-left: -4.5px }
.strips .axis { border-top: 1px solid var(--faint) }

@media screen and (max-width: 30rem) { table { font-size: 12px } }
@media print {
  body { padding: 0; font-size: 13px }
  table { font-size: ${PAPER.font}px }
}
`;

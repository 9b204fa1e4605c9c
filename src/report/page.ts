import { STYLE } from './style.ts';

/** Markup that is safe to put in a page as it is. */
export class Html {
  constructor(readonly markup: string) {}
}

/** Text and numbers are escaped, lists are joined, and `undefined` and `false` leave nothing. */
export type Content = Html | string | number | undefined | false | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (typeof content === 'object') return content.map(markupOf).join('');
  if (content === undefined || content === false) return '';
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template in which users' text stays text, between tags and inside quoted attributes. */
export const html = (parts: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(String.raw({ raw: parts }, ...values.map(markupOf)));

const FIGURE = /^((line|row) )?[-−–±\d][-\d.,:e+% ]{0,24}$/;
const LONG = /\S{13}|.{25}/;

/** A figure is never broken across lines, a long text may break anywhere, and the rest between words. */
export const wrappingOf = (text: string) => (FIGURE.test(text) ? 'figure' : LONG.test(text) ? 'long' : undefined);

function cellOf(tag: 'th' | 'td', cell: Content): Html {
  const wrapping = wrappingOf(markupOf(cell).replace(/<[^>]*>/g, ''));
  return html`<${tag}${wrapping && html` class="${wrapping}"`}>${cell}</${tag}>`;
}

/** The first column names each row; the others are aligned as numbers. */
export const table = (head: readonly Content[], rows: readonly (readonly Content[])[], kind = ''): Html =>
  html`<div class="scroll"><table class="${kind}"><thead><tr>${head.map((cell) => cellOf('th', cell))}</tr></thead>
<tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => cellOf('td', cell))}</tr>\n`)}</tbody></table></div>`;

export const note = (text: Content): Html => html`<p class="note">${text}</p>`;

/** Nothing, where there is nothing to show. */
export const section = (title: string, ...parts: Content[]): Content =>
  markupOf(parts) !== '' && html`<section><h2>${title}</h2>${parts}</section>`;

/** A whole page in one file. Its policy lets it run no script and fetch nothing. */
export const page = (title: string, body: Content): string =>
  html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>${title}</title>
<style>${new Html(STYLE)}</style>
</head>
<body>
<h1>${title}</h1>
${body}
</body>
</html>
`.markup;

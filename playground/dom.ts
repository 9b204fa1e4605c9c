import { type Content, html } from '../src/report/page.ts';

/** The element of index.html that has this id. */
export const byId = <Tag extends keyof HTMLElementTagNameMap = 'div'>(id: string) =>
  document.getElementById(id) as HTMLElementTagNameMap[Tag];

type Child = Node | string | false | undefined;

/** A new element. Children that are strings stay text. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** The report's charts and tables, in which users' text is escaped already. */
export const drawn = (content: Content): HTMLElement => make('div', { innerHTML: html`${content}`.markup });

export const button = (label: string, onclick: () => unknown) => make('button', { type: 'button', onclick }, label);

export const optionsOf = (choices: Iterable<readonly [value: string, label: string]>) =>
  Array.from(choices, ([value, label]) => make('option', { value }, label));

export function save(name: string, content: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type: 'application/octet-stream' }));
  make('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** A box to drop a file on, or to click. */
export function filePicker(label: HTMLElement, onFile: (file: File) => void): HTMLElement {
  const input = make('input', { type: 'file' });
  input.onchange = () => {
    if (input.files?.length) onFile(input.files[0]);
    // Emptied, so that choosing the same file again after mending it counts as a change.
    input.value = '';
  };
  const box = make('label', { className: 'drop' }, label, input);
  takeDrops(box, onFile);
  return box;
}

export function takeDrops(area: HTMLElement, onFile: (file: File) => void): void {
  area.ondragover = (event) => event.preventDefault();
  area.ondrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    if (event.dataTransfer?.files.length) onFile(event.dataTransfer.files[0]);
  };
}

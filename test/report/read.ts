import { parseHTML } from 'linkedom';

/** A report, with ways to read it. */
export function read(markup) {
  const { document } = parseHTML(markup);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const texts = (selector, within) => all(selector, within).map((own) => own.textContent);
  const section = (title) => all('h2').find((own) => own.textContent === title)?.parentElement;
  /** The cells of the first table in an element, line by line. */
  const cells = (within) => all('tbody tr', within.querySelector('table')).map((line) => texts('td', line));
  const [tone] = [...document.querySelector('.verdict').classList].slice(1);
  return { markup, document, texts, section, cells, tone, verdict: texts('.verdict')[0] };
}

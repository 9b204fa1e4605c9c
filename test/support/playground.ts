import { resolve } from 'node:path';

/** The playground in a page of either browser, and what a user does there. */
export async function openPlayground(browser, url, viewport = { width: 1280, height: 800 }) {
  const page = await browser.newPage();
  // The limit only ends a hang.
  page.setDefaultTimeout(60_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  await page.setViewport(viewport);
  await page.goto(url);
  await page.evaluate(() => {
    const { createObjectURL } = URL;
    URL.createObjectURL = (blob) => createObjectURL(Object.assign(window, { blob }).blob);
    HTMLAnchorElement.prototype.click = function () {
      window.saved = { name: this.download, blob };
    };
  });
  /** With a space between the texts of two elements. */
  const text = (selector) =>
    page.$eval(selector, (element) => {
      const [walker, texts] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), []];
      while (walker.nextNode()) texts.push(walker.currentNode.data);
      return texts.join(' ');
    });
  const until = (selector, wanted = '') =>
    page.waitForFunction(
      (selector, wanted) => document.querySelector(selector)?.textContent.includes(wanted),
      { polling: 100 },
      selector,
      wanted,
    );
  /** Gives a control, found by its label, a value or the choice that has this text. */
  const set = (label, value, area = 'body') =>
    page.$eval(
      area,
      (area, label, value) => {
        const controls = [...area.querySelectorAll('input:not([type=range]), select')];
        const control = controls.find(
          (own) => (own.ariaLabel ?? own.labels[0].firstChild.textContent.trim()) === label,
        );
        if (control.type === 'checkbox') control.checked = value;
        else
          control.value = control.options
            ? [...control.options].find(({ text }) => text.startsWith(value)).value
            : value;
        control.dispatchEvent(new Event('input', { bubbles: true }));
      },
      label,
      value,
    );
  const click = (label) => page.locator(`::-p-xpath(//button[starts-with(., "${label}")])`).click();
  const choose = async (path, area = '#file') => (await page.$(`${area} input[type=file]`)).uploadFile(resolve(path));
  return {
    ...{ page, errors, text, until, set, click, choose },
    async open(path) {
      await choose(path);
      await until('#source', path.split('/').at(-1));
      await page.waitForFunction(() => document.querySelector('#status').textContent !== 'Reading…', { polling: 100 });
    },
    async fit() {
      await page.click('#fit');
      await until('#verdict .verdict');
    },
    async save(label) {
      await click(label);
      return page.evaluate(async () => ({ name: saved.name, text: await saved.blob.text() }));
    },
  };
}

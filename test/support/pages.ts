/** Pages in Debian's two browsers. Puppeteer drives Firefox by WebDriver BiDi, which needs no patched build. */
import puppeteer from 'puppeteer-core';

export const BROWSERS = ['chromium', 'firefox'];

export const launchBrowser = (name, options = {}) =>
  puppeteer.launch(
    name === 'firefox'
      ? { browser: 'firefox', executablePath: process.env.FIREFOX ?? '/usr/bin/firefox-esr', ...options }
      : {
          executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
          args: ['--no-sandbox', '--disable-gpu'],
          ...options,
        },
  );

/** Runs in a page. Describes each text that is tiny, cut, off the page or on top of another. */
export function layoutFaults(mayScroll) {
  const [faults, placed, width] = [[], [], document.documentElement.clientWidth];
  if (document.documentElement.scrollWidth > width) faults.push('the page scrolls sideways');
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement: element, data } = walker.currentNode;
    if (!data.trim() || !element.checkVisibility()) continue;
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    if (Number.parseFloat(getComputedStyle(element).fontSize) < 10) faults.push(`tiny: ${data}`);
    const scroller = element.closest('.scroll');
    const frame = (element.closest('figure') ?? scroller ?? document.body).getBoundingClientRect();
    for (const box of range.getClientRects()) {
      if (box.width === 0) continue;
      if (box.height < 10) faults.push(`shrunk: ${data}`);
      if (!(mayScroll && scroller) && (box.left < frame.left - 1 || box.right > frame.right + 1))
        faults.push(`cut: ${data}`);
      const across = (other) => Math.min(box.right, other.right) - Math.max(box.left, other.left) > 0.5;
      const down = (other) => Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 2;
      const hit = placed.find((other) => other.scroller === scroller && down(other.box) && across(other.box));
      if (hit) faults.push(`overlap: ${hit.data} and ${data}`);
      placed.push({ box, data, scroller });
    }
  }
  return faults;
}

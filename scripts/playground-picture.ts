// Takes docs/playground.png from the built playground, with its example fitted. Run it with `npm run picture`.
import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../test/support/pages.ts';
import { openPlayground } from '../test/support/playground.ts';

const browser = await launchBrowser('chromium');
const user = await openPlayground(browser, pathToFileURL('playground/dist/index.html').href, {
  width: 1200,
  height: 800,
});
await user.click('Open an example');
await user.until('#table', 'predicted');
await user.fit();
await user.click('Predict');
await user.set('flow (m³/h)', '12', '#predict');
await user.until('#predict', 'Along “flow');
await user.page.screenshot({ path: 'docs/playground.png', clip: { x: 0, y: 0, width: 1200, height: 720 } });
await browser.close();

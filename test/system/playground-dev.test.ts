import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { launch, visit, viteDev } from '../support/browser.ts';

test('served for development, the playground fits a dropped file, and the browser saves its code', async () => {
  const [browser, server] = await Promise.all([launch(), viteDev('playground')]);
  onTestFinished(() => Promise.all([browser.close(), server.close()]));
  const { page, errors } = await visit(browser, server.url);
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['x,y\n1,2\n2,4\n4,8\n5,10\n7,14\n9,18\n'], 'line.csv'));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  });
  await page.click('#fit');
  await page.click('#tab-export');
  const [file] = await Promise.all([page.waitForEvent('download'), page.click('text=Save line_y.c')]);
  expect(file.suggestedFilename()).toBe('line_y.c');
  expect(readFileSync(await file.path(), 'utf8')).toContain('line_y_predict');
  expect(errors).toEqual([]);
});

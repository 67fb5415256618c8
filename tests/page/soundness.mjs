import assert from 'node:assert/strict';
import { assertFitsWidth } from './harness.mjs';

/** The page must have evaluated `axe.source`. */
export async function assertSound(page, view) {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  const found = violations.map(
    ({ id, nodes }) => `${view}: ${id} at ${nodes.map(({ target }) => target).join(', ')}`,
  );
  assert.deepEqual(found, []);
  await assertFitsWidth(page);
}

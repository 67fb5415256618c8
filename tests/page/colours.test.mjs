/** Colours that carry a meaning, as Chromium renders them for each kind of colour blindness. */

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { usePage } from './harness.mjs';

const visit = usePage();

/** The colours that are shown side by side, and must be told apart. */
const SETS = [
  ['raises', 'lowers'],
  ['low', 'high'],
  ['accent', 'strong-raises', 'strong-lowers', 'pink'],
];

/** In CIELAB, where about 2 is the least difference that can be seen. */
const MIN_DISTANCE = 15;

function showSwatches(names) {
  const swatches = names.map((name, index) => {
    const swatch = document.createElement('div');
    swatch.style.cssText = `position: fixed; z-index: 99; top: 0; left: ${10 * index}px;
      width: 10px; height: 10px; background: var(--${name})`;
    return swatch;
  });
  document.body.append(...swatches);
}

async function readSwatches([png, count]) {
  const canvas = new OffscreenCanvas(10 * count, 10).getContext('2d');
  canvas.drawImage(await createImageBitmap(new Blob([Uint8Array.from(png)])), 0, 0);
  return Array.from({ length: count }, (_, index) => {
    const [red, green, blue] = canvas.getImageData(10 * index + 5, 5, 1, 1).data;
    document.body.style.color = `lab(from rgb(${red} ${green} ${blue}) l a b)`;
    return getComputedStyle(document.body).color.slice(4, -1).split(' ').map(Number);
  });
}

for (const colorScheme of ['light', 'dark']) {
  test(`colours stay apart for colour-blind readers: ${colorScheme}`, async (t) => {
    const page = await visit(t, { colorScheme });
    if (page.context().browser().browserType().name() !== 'chromium')
      return t.skip('only Chromium simulates colour blindness');
    const [names, tools] = [SETS.flat(), await page.context().newCDPSession(page)];
    await page.evaluate(showSwatches, names);
    const confusions = [];
    for (const type of ['none', 'protanopia', 'deuteranopia', 'tritanopia']) {
      await tools.send('Emulation.setEmulatedVisionDeficiency', { type });
      const clip = { x: 0, y: 0, width: 10 * names.length, height: 10 };
      const png = [...(await page.screenshot({ clip }))];
      const seen = await page.evaluate(readSwatches, [png, names.length]);
      const distance = (a, b) =>
        Math.hypot(...seen[names.indexOf(a)].map((it, at) => it - seen[names.indexOf(b)][at]));
      const pairs = SETS.flatMap((set) =>
        set.flatMap((a, at) => set.slice(0, at).map((b) => [a, b])),
      );
      for (const [a, b] of pairs.filter((pair) => !(distance(...pair) >= MIN_DISTANCE)))
        confusions.push(`${a} and ${b} are ${distance(a, b).toFixed(1)} apart with ${type}`);
    }
    assert.deepEqual(confusions, []);
  });
}

/** Every relative link in the manual leads to a file, and to an anchor there if it names one. */

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../pkg-config/shell.mjs';
import { PAGES } from '../support/manual.mjs';

const withoutBlocks = (file) => readFileSync(file, 'utf8').replace(/^ *```.*?^ *```/gms, '');

/** The targets of a page's inline links, images and link definitions, less those with a scheme. */
function relativeLinks(text) {
  const prose = text.replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)/gm)]
    .map(([, inline, defined]) => inline ?? defined)
    .filter((target) => !/^[a-z]+:/.test(target));
}

/** A page's anchors: those that GitHub makes from its headings, and those written in HTML. */
function anchors(text) {
  const found = new Set();
  for (const [, title] of text.matchAll(/^#+ +(.*)$/gm)) {
    const slug = title
      .replace(/\]\([^)]*\)/g, '')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-');
    let anchor = slug;
    for (let repeat = 1; found.has(anchor); repeat++) anchor = `${slug}-${repeat}`;
    found.add(anchor);
  }
  for (const [, id] of text.matchAll(/<a id="([^"]+)">/g)) found.add(id);
  return found;
}

const known = new Map();

function isBroken(page, link) {
  const [path, anchor] = decodeURIComponent(link).split('#');
  const file = path ? join(dirname(page), path) : page;
  if (!existsSync(file)) return true;
  if (anchor === undefined) return false;
  if (!known.has(file)) known.set(file, anchors(withoutBlocks(file)));
  return !known.get(file).has(anchor);
}

test('links and anchors are read as GitHub reads them', () => {
  const text = '# What `Model.load` reads\n## Next.js\n## Next.js\n<a id="own"></a>';
  const expected = ['what-modelload-reads', 'nextjs', 'nextjs-1', 'own'];
  assert.deepEqual([...anchors(text)], expected);
  const links = '[`a`](a.md#b) ![c\nd](c.png "c") [e](https://e.example) `f[0](g)`\n[h]: h.md';
  assert.deepEqual(relativeLinks(links), ['a.md#b', 'c.png', 'h.md']);
});

for (const name of [...PAGES, 'CHANGELOG.md']) {
  test(`every link in ${name} resolves`, () => {
    const page = join(root, name);
    const broken = relativeLinks(withoutBlocks(page)).filter((link) => isBroken(page, link));
    assert.deepEqual(broken, []);
  });
}

test('the README links to every page', () => {
  const linked = relativeLinks(withoutBlocks(join(root, 'README.md')));
  const written = PAGES.filter((name) => /^docs\/(?!reference\/api\/)/.test(name));
  assert.deepEqual(
    written.filter((name) => !linked.includes(name)),
    [],
  );
});

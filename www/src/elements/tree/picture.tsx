/** The open part of a tree as a file, in the colours on screen. */

import { render } from 'preact';
import { styleSheet } from '../styleSheet';
import { Drawing, type Scene } from './Drawing';
import { enclose } from './layout';

const PADDING = 20;
const STYLES = ['fill', 'stroke', 'font-family', 'font-size', 'font-style', 'font-weight'];
/** What XML forbids, even escaped. */
const NOT_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;
/** Every browser can make a canvas of this side and of this area. */
const CANVAS = { side: 16_384, area: 16_000_000 };
const MIN_READABLE_SCALE = 0.6;

export function boundsOf({ layout }: Scene) {
  const { x, y, width, height } = enclose([...layout.values()]);
  return {
    x: x - PADDING,
    y: y - PADDING,
    width: width + 2 * PADDING,
    height: height + 2 * PADDING,
  };
}

export function toSvg(scene: Scene, name: string): Blob {
  const box = boundsOf(scene);
  // Styles can be read only from what is in the document.
  const holder = document.body.appendChild(document.createElement('div'));
  const root = holder.attachShadow({ mode: 'open' });
  [holder.hidden, root.adoptedStyleSheets] = [true, [styleSheet()]];
  try {
    render(
      <svg
        class="drawing"
        width={box.width}
        height={box.height}
        viewBox={Object.values(box).join(' ')}
      >
        <title>{name}</title>
        <rect class="backdrop" {...box} />
        <Drawing {...scene} />
      </svg>,
      root,
    );
    const svg = root.firstElementChild as SVGSVGElement;
    writeStyles(svg);
    const text = new XMLSerializer().serializeToString(svg).replace(NOT_XML, '\uFFFD');
    return new Blob([text], { type: 'image/svg+xml' });
  } finally {
    render(null, root);
    holder.remove();
  }
}

/** As plain attributes, since drawing programs know little CSS. */
function writeStyles(svg: SVGSVGElement): void {
  const known = new Map<string, string[]>();
  const elements = [...svg.querySelectorAll('rect, path, line, circle, text, tspan')];
  const looks = elements.map((element) => {
    const kind = `${element.parentElement?.classList} ${element.tagName} ${element.classList}`;
    if (!known.has(kind)) {
      const style = getComputedStyle(element);
      const isText = element instanceof SVGTextContentElement;
      known.set(
        kind,
        STYLES.slice(0, isText ? undefined : 2).map((name) => style.getPropertyValue(name)),
      );
    }
    return known.get(kind) ?? [];
  });
  for (const [index, element] of elements.entries()) {
    for (const [at, value] of (looks[index] ?? []).entries())
      element.setAttribute(STYLES[at] ?? '', value);
  }
}

export async function toPng(scene: Scene, name: string): Promise<Blob> {
  const { width, height } = boundsOf(scene);
  const scale = Math.min(
    2,
    CANVAS.side / Math.max(width, height),
    Math.sqrt(CANVAS.area / width / height),
  );
  if (scale < MIN_READABLE_SCALE) {
    throw new Error(
      'The tree is too large to read as a PNG. Close some branches, or take the SVG.',
    );
  }
  const image = new Image();
  image.src = URL.createObjectURL(toSvg(scene, name));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

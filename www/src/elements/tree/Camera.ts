import { type Selection, select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import type { Box } from './layout';

const PADDING = 20;
const MAX_SCALE = 3;
const MIN_SCALE = 0.1;
/** Below this the labels cannot be read. */
export const READABLE_SCALE = 0.8;
/** How far beyond each side of the view things are drawn, as a share of the view. */
const OVERSCAN = 0.5;

/**
 * Pans and zooms a drawing. It sets the transform itself, and asks for a new area to be drawn
 * only when the view leaves the last one, so that most of a drag renders nothing anew.
 */
export class Camera {
  readonly #frame: HTMLDivElement;
  readonly #selection: Selection<HTMLDivElement, unknown, null, undefined>;
  readonly #zoom = zoom<HTMLDivElement, unknown>().scaleExtent([MIN_SCALE, MAX_SCALE]);
  #drawnArea: Box | undefined;
  #watcher: ((viewport: Box) => void) | undefined;

  constructor(frame: HTMLDivElement, drawing: SVGGElement, onDrawnArea: (drawnArea: Box) => void) {
    this.#frame = frame;
    this.#zoom
      .clickDistance(4)
      .filter((event: MouseEvent) => {
        if (event.type !== 'wheel') return !event.button;
        // A wheel that is only passing over scrolls the page. A pinch arrives with ctrlKey.
        return event.ctrlKey || event.metaKey || frame.matches(':focus-within');
      })
      .on('zoom', ({ transform }: D3ZoomEvent<HTMLDivElement, unknown>) => {
        drawing.setAttribute('transform', transform.toString());
        const { viewport } = this;
        this.#watcher?.(viewport);
        const drawnArea = this.#nextDrawnArea(viewport);
        if (drawnArea) onDrawnArea(drawnArea);
      });
    this.#selection = select(frame).call(this.#zoom).on('dblclick.zoom', null);
  }

  /** The part of the drawing that is in view, in its own units. */
  get viewport(): Box {
    const view = zoomTransform(this.#frame);
    const [x, y] = view.invert([0, 0]);
    return {
      x,
      y,
      width: this.#frame.clientWidth / view.k,
      height: this.#frame.clientHeight / view.k,
    };
  }

  /** Calls `watcher` on each move. Gives a function that unsubscribes. */
  watch(watcher: (viewport: Box) => void): () => void {
    this.#watcher = watcher;
    watcher(this.viewport);
    return () => {
      this.#watcher = undefined;
    };
  }

  /** Centres a point, near enough to read. */
  lookAt(x: number, y: number): void {
    const scale = Math.max(READABLE_SCALE, zoomTransform(this.#frame).k);
    const middle = zoomIdentity.translate(
      this.#frame.clientWidth / 2,
      this.#frame.clientHeight / 2,
    );
    this.#zoom.transform(this.#selection, middle.scale(scale).translate(-x, -y));
  }

  zoomBy(factor: number): void {
    this.#zoom.scaleBy(this.#selection, factor);
  }

  /** Moves the drawing by a distance in its own units. */
  panBy(x: number, y: number): void {
    this.#zoom.translateBy(this.#selection, x, y);
  }

  /** Shows all of a box, or its left side if that would take less than `minScale`. */
  fit(box: Box, minScale = 0): void {
    const { width, height } = this.#room();
    const scale = Math.max(minScale, Math.min(1, width / box.width, height / box.height));
    const x = PADDING + Math.max(0, (width - box.width * scale) / 2) - box.x * scale;
    const y = PADDING + (height - box.height * scale) / 2 - box.y * scale;
    this.#zoom.scaleExtent([Math.min(MIN_SCALE, scale), MAX_SCALE]);
    this.#zoom.transform(this.#selection, zoomIdentity.translate(x, y).scale(scale));
  }

  /** Pans as little as it takes to bring a box into view. */
  reveal(box: Box): void {
    const { width, height } = this.#room();
    const view = zoomTransform(this.#frame);
    const x = shiftInto(view.applyX(box.x) - PADDING, box.width * view.k, width);
    const y = shiftInto(view.applyY(box.y) - PADDING, box.height * view.k, height);
    this.panBy(x / view.k, y / view.k);
  }

  #nextDrawnArea({ x, y, width, height }: Box): Box | undefined {
    const last = this.#drawnArea;
    const serves =
      last &&
      x >= last.x &&
      y >= last.y &&
      x + width <= last.x + last.width &&
      y + height <= last.y + last.height &&
      last.height < height * (1 + 4 * OVERSCAN);
    if (serves) return undefined;
    const size = { width: width * (1 + 2 * OVERSCAN), height: height * (1 + 2 * OVERSCAN) };
    this.#drawnArea = { x: x - width * OVERSCAN, y: y - height * OVERSCAN, ...size };
    return this.#drawnArea;
  }

  #room() {
    const { width, height } = this.#frame.getBoundingClientRect();
    return { width: Math.max(1, width - 2 * PADDING), height: Math.max(1, height - 2 * PADDING) };
  }
}

/** How far a span must move to lie between 0 and `room`. If it cannot, its end shows. */
function shiftInto(start: number, length: number, room: number): number {
  return Math.min(Math.max(0, -start), room - start - length);
}

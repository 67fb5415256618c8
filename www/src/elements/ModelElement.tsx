import { type ComponentChildren, render } from 'preact';
import { useErrorBoundary, useRef } from 'preact/hooks';
import type { Model, Predictor } from 'sherwood-ml';
import { ErrorNotice } from '../components/Notices';
import { styleSheet } from './styleSheet';

/** A server that renders an app imports this too, and has no elements. */
const Base: typeof HTMLElement = globalThis.HTMLElement ?? class {};

/** What the elements share: a model, from a property, the attribute `src` or a script inside. */
export abstract class ModelElement<Kind extends Predictor = Model> extends Base {
  static observedAttributes = ['src', 'row', 'index', 'output', 'count', 'name'];

  readonly #values = new Map<string, unknown>();
  #loaded: { source: string; model?: Model; error?: unknown } | undefined;
  #isDue = false;

  /** The model to draw. Without it, the element loads the file at `src`, or the JSON in its script. */
  get model(): Kind | undefined {
    return this.read<Kind>('model') ?? (this.#loaded?.model as Kind | undefined);
  }
  set model(model: Kind | undefined) {
    this.write('model', model);
  }

  /** @internal */
  protected abstract view(model: Kind): ComponentChildren;

  /** @internal A property, or else the attribute of that name. */
  protected read<Value>(name: string, parse?: (text: string) => Value): Value | undefined {
    const text = parse && this.getAttribute(name);
    return (
      (this.#values.get(name) as Value | undefined) ?? (parse && text ? parse(text) : undefined)
    );
  }

  /** @internal */
  protected write(name: string, value: unknown): void {
    this.#values.set(name, value);
    this.#drawSoon();
  }

  /** @internal */
  connectedCallback(): void {
    if (!this.shadowRoot) this.attachShadow({ mode: 'open' }).adoptedStyleSheets = [styleSheet()];
    // What was set before the element was defined hides its own properties.
    for (const [name, value] of Object.entries(this)) {
      if (!(name in Object.getPrototypeOf(this))) continue;
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    // Its script is parsed after it.
    if (document.readyState === 'loading')
      document.addEventListener('DOMContentLoaded', () => this.#drawSoon());
    this.#drawSoon();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#drawSoon();
  }

  /** @internal */
  attributeChangedCallback(name: string): void {
    this.write(name, undefined);
  }

  #drawSoon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      if (!this.shadowRoot) return;
      render(this.isConnected ? <Guarded draw={() => this.#content()} /> : null, this.shadowRoot);
    });
  }

  #content(): ComponentChildren {
    if (!this.read('model')) this.#load();
    const { model } = this;
    if (model) return this.view(model);
    if (this.#loaded?.error) throw this.#loaded.error;
    return (
      <p class="placeholder">
        {this.#loaded ? 'Loading the model…' : 'There is no model to draw.'}
      </p>
    );
  }

  #load(): void {
    const url = this.getAttribute('src');
    const source = url ?? this.querySelector('script[type="application/json"]')?.textContent;
    if (source === this.#loaded?.source) return;
    this.#loaded = source ? { source } : undefined;
    const loaded = this.#loaded;
    if (!source || !loaded) return;
    import('sherwood-ml')
      .then(({ Model }) => Model.load(url ? new URL(url, this.baseURI) : { text: source }))
      .then(
        (model) => Object.assign(loaded, { model }),
        (error: unknown) => Object.assign(loaded, { error }),
      )
      .then(() => this.#drawSoon());
  }
}

/** A fault shows in the element, until something about it changes. */
function Guarded({ draw }: { draw: () => ComponentChildren }) {
  const failed = useRef<{ draw: unknown; error: unknown }>(undefined);
  useErrorBoundary((error) => {
    failed.current = { draw, error };
  });
  if (failed.current?.draw !== draw) return <Content draw={draw} />;
  return <ErrorNotice title="Could not draw this" error={failed.current.error} />;
}

function Content({ draw }: { draw: () => ComponentChildren }) {
  return <>{draw()}</>;
}

/**
 * Each entry point is a bundle with classes of its own. These keys let the bundles of one version
 * know each other's objects, and share their settings.
 */

/** The bundler defines it. */
declare const PACKAGE_VERSION: string;

export function sharedKey(name: string): symbol {
  return Symbol.for(`sherwood-ml@${PACKAGE_VERSION} ${name}`);
}

/** Makes `instanceof` true of any entry point's class of that name. */
export function shareAcrossEntries(
  shared: abstract new (...args: never) => object,
  name: string,
): void {
  const key = sharedKey(name);
  Object.defineProperty(shared.prototype, key, { value: true });
  Object.defineProperty(shared, Symbol.hasInstance, {
    value(this: object, value: unknown): boolean {
      // An app's own subclass inherits this method.
      if (this !== shared) return Function.prototype[Symbol.hasInstance].call(this, value);
      return typeof value === 'object' && value !== null && key in value;
    },
  });
}

/// <reference lib="esnext.disposable" preserve="true" />

/** What every object that holds memory or workers has. */
export abstract class Resource {
  /** Calls `dispose`, so that `using` frees it at the end of the block. */
  declare [Symbol.dispose]: () => void;

  /** Frees it now. Doing so twice is harmless. */
  abstract dispose(): void;
}

// Where the symbol is missing, compilers that lower `using` look for the registered one.
Object.defineProperty(Resource.prototype, Symbol.dispose ?? Symbol.for('Symbol.dispose'), {
  value(this: Resource): void {
    this.dispose();
  },
});

/** The parts that we use of libraries that have no declarations for them. */

declare module 'lz4js' {
  /** Gives where in `into` the block's bytes end. */
  export function decompressBlock(
    packed: Uint8Array,
    into: Uint8Array,
    start: number,
    length: number,
    intoStart: number,
  ): number;
}

declare module 'saxen' {
  export class Parser {
    on(
      event: 'openTag',
      listener: (name: string, attributes: () => Record<string, string>) => void,
    ): this;
    on(event: 'closeTag' | 'text' | 'cdata', listener: (value: string) => void): this;
    on(event: 'error', listener: (error: Error) => void): this;
    parse(xml: string): void;
  }
}

declare module '@uwdata/flechette/src/decode/decode-ipc.js' {
  export function decodeIPC(bytes: Uint8Array): { dictsBeforeRecord?: number[] };
}

declare module '@uwdata/flechette/src/decode/table-from-ipc.js' {
  export function createTable(
    data: object,
    options: import('@uwdata/flechette').ExtractionOptions,
  ): import('@uwdata/flechette').Table;
}

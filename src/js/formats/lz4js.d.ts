declare module 'lz4js' {
  /** Gives the number of bytes that the frame holds. */
  export function decompressFrame(frame: Uint8Array, into: Uint8Array): number;
}

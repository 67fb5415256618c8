/** Telling built-in types apart, whichever realm made them: a frame, a test's sandbox or jsdom. */

interface BuiltIns {
  AbortSignal: AbortSignal;
  ArrayBuffer: ArrayBuffer;
  Blob: Blob;
  Date: Date;
  Error: Error;
  File: File;
  Float32Array: Float32Array;
  Float64Array: Float64Array;
  Map: Map<unknown, unknown>;
  Object: Record<string, unknown>;
  ReadableStream: ReadableStream;
  Response: Response;
  Set: Set<unknown>;
  URL: URL;
}

/** `instanceof` is false for another realm's object, but its tag is the same. */
export function isA<Name extends keyof BuiltIns>(
  value: unknown,
  ...names: Name[]
): value is BuiltIns[Name] {
  return names.includes(Object.prototype.toString.call(value).slice(8, -1) as Name);
}

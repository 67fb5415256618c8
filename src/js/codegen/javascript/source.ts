/** Putting generated JavaScript together. */

/** JSON that is also safe inside an HTML script element. */
export const literal = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[<\u2028\u2029]/g,
    (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/**
 * The declarations that `code` needs. `library` has one in each paragraph, which uses only those
 * before it.
 */
export function declarationsFor(code: string, library: string): string {
  return library.split('\n\n').reduceRight((rest, declaration) => {
    const name = new RegExp(`\\b${/const (\w+)/.exec(declaration)?.[1]}\\b`);
    return name.test(rest) || name.test(code) ? `${declaration.trim()}\n\n${rest}` : rest;
  }, '');
}

/** Numbers and truths as labels spell them. */

export const isPlainNumber = (text: string): boolean =>
  /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text);

/** The spellings of no and of yes. The first two of each are words. */
export const TRUTHS = ['false no 0 0.0 f n', 'true yes 1 1.0 t y'].map((it) => it.split(' '));

/** The spellings of no and yes that stand for one of these levels, each with its code. */
export function truthCodes(levels: readonly string[]): [string, number][] {
  const find = (count: number): number[] =>
    TRUTHS.map((spellings) =>
      levels.findIndex((level) => spellings.slice(0, count).includes(level.trim().toLowerCase())),
    );
  const isPair = levels.length === 2 && !find(6).includes(-1);
  const codes = find(isPair ? 6 : 2);
  // Beside other countries, `NO` is Norway. Beside other numbers, 1 is a number.
  if (codes.includes(-1) && levels.length > 1) return [];
  const count = isPair || !levels.some(isPlainNumber) ? 6 : 2;
  return codes.flatMap((code, truth) =>
    (TRUTHS[truth] as string[])
      .slice(0, code < 0 ? 0 : count)
      .map((spelling): [string, number] => [spelling, code]),
  );
}

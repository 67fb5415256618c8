/** Generated code's copy of `features/terms.rs` and `features/text.rs`. */

/** Punctuation, symbols, emoji, and Chinese and Japanese characters are each a word. */
const ALONE = String.raw`!-\/:-@[-\x60{-~¡-¿×÷،؛؟۔।॥\u2000-\u2bff\u2e00-\u9fff\u{1f000}-\u{10ffff}`;

export const WORDS = String.raw`
const wordsOf = (text) => {
  const word = /[^\0- ${ALONE}](?:[^\0- ${ALONE}]|[\u3099\u309a])*|[^\0- _][\u3099\u309a]*/gu;
  const digits = (text) => text.match(/[0-9٠-٩۰-۹०-९০-৯๐-๙]/g)?.length;
  const masked = labelKey(text).replace(/[^ \u3040-\u9fff\u{20000}-\u{3ffff}]+/gu, (chunk) => {
    if (/^[^@]+@.*\.|^[^:]*:\/\//.test(chunk)) return '@';
    return chunk.replace(/['’\u0300-\u036f\ufe0f]/g, '').replace(word, (it) => (digits(chunk) > 4 && digits(it) ? '#' : it));
  });
  return (masked.match(word) ?? []).map((it) => [it, !digits(it) && !/^[${ALONE}]/u.test(it)]);
};

const textReader = (scores) => {
  const tables = scores.map(([terms, weights]) => new Map(terms.split('_').map((it, at) => [it, weights[at]])));
  return (cell) => {
    if (isMissing(textOf(cell))) return scores.map(() => NaN);
    const words = wordsOf(textOf(cell)), terms = new Set();
    words.forEach(([word, hasGrams], at) => {
      terms.add(word);
      if (at) terms.add(words[at - 1][0] + ' ' + word);
      const letters = hasGrams ? ['<', ...word, '>'] : [];
      for (const size of [3, 4]) {
        for (let at = size; at <= letters.length; at++) terms.add('~' + letters.slice(at - size, at).join(''));
      }
    });
    const scale = fround(1 / fround(Math.sqrt(words.length + 4)));
    return tables.map((weights, at) => {
      const sum = [...terms].reduce((sum, it) => sum + (weights.get(it) ?? 0), 0);
      return fround(fround(fround(sum) * scores[at][2]) * scale);
    });
  };
};
`;

/** SQL has no variables, so a value that is used twice becomes a column of an earlier subquery. */

import { SherwoodError } from '../../errors.js';
import type { Dialect } from './dialects.js';

/** Names an expression, and gives its name. Only one that uses no other name may read the source. */
export type Bind = (expression: string) => string;

/** A NUL marks these names until the query is whole, so that no user's text is taken for one. */
const namesIn = (expression: string): string[] => expression.match(/\0v\d+/g) ?? [];

/** Of its 63 levels of subqueries, this leaves two for the user. */
const MAX_MYSQL_NESTING = 59;

export function tooLarge(what: string, { id }: Dialect): SherwoodError {
  const message =
    `The query needs ${what}, which is too many for ${id}. Train a smaller model, with fewer ` +
    "columns or rounds or effort: 'fast', or use toPython.";
  return new SherwoodError('too-large', message);
}

export class Steps {
  readonly #names = new Map<string, string>();
  readonly #definitions = new Map<string, { expression: string; uses: string[]; step: number }>();

  readonly bind: Bind = (expression) => {
    const name = this.#names.get(expression) ?? `\0v${this.#names.size}`;
    if (this.#definitions.has(name)) return name;
    const uses = [...new Set(namesIn(expression))];
    this.#names.set(expression, name);
    this.#definitions.set(name, { expression, uses, step: this.#stepAfter(uses) });
    return name;
  };

  /** A query for `results`. Each step has only the columns that later ones need. */
  select(results: string, from: string, dialect: Dialect): string {
    let needed = new Set(namesIn(results));
    const [last, steps] = [this.#stepAfter([...needed]) - 1, [] as string[]];
    if (dialect.id === 'mysql' && last > MAX_MYSQL_NESTING)
      throw tooLarge(`${last} steps`, dialect);
    for (let step = last; step > 0; step--) {
      if (needed.size > dialect.maxColumns) throw tooLarge(`${needed.size} columns`, dialect);
      const earlier = new Set<string>();
      const columns = [...needed].map((name) => {
        const own = this.#definitions.get(name);
        for (const used of own?.step === step ? own.uses : [name]) earlier.add(used);
        return own?.step === step ? `\n  ${own.expression} AS ${name}` : ` ${name}`;
      });
      steps.unshift(`SELECT${columns}`);
      needed = earlier;
    }
    // MySQL would work out a WITH for the first row only.
    let [source, named] = [from, ''];
    for (const [at, select] of steps.entries()) {
      const [name, query] = [`sherwood_${at}`, `(${select}${source}${dialect.fence})`];
      if (dialect.id !== 'mysql') named += `${at ? ',' : 'WITH'} ${name} AS ${query}\n`;
      source = `\nFROM ${named ? name : `${query} AS ${name}`}`;
    }
    return `${named}SELECT ${results}${source}`.replaceAll('\0', '');
  }

  #stepAfter(names: readonly string[]): number {
    return names.reduce((last, it) => Math.max(last, this.#definitions.get(it)?.step ?? 0), 0) + 1;
  }
}

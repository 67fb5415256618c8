/**
 * The TypeScript that Rust's types give, moved from wasm-bindgen's declarations to src/js/generated.
 * A type's doc comment may have `@internal`, which keeps it beside the glue, or `@options`, which
 * makes each of its members optional, unless the member has `@required`.
 */

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './shell.mjs';

const COMMENT = String.raw`(/\*\*(?:[^*]|\*(?!/))*\*/\s*)?`;
const DECLARATION = new RegExp(
  String.raw`^${COMMENT}export (?:interface (\w+)[^{]*\{(?:\}|\n[^]*?\n\})|type (\w+)[^]*?;$(?!\n[ }]))`,
  'gm',
);
const MEMBER = new RegExp(String.raw`^( {4}${COMMENT})(\w+)(\??): (.*);$`, 'gm');

/** wasm-bindgen's own. */
const OF_GLUE = ['InitInput', 'InitOutput', 'SyncInitInput'];

/** Python's `None` arrives as null in these. */
const NULLABLE = ['ParamOptions', 'XGBoostOptions', 'TrainOptions', 'TuneOptions'];

/** The package's classes that options may hold. */
const CLASSES = {
  Model: '../model/model.js',
  Predictor: '../model/predictor.js',
  Table: '../table/table.js',
};

/** @param {string} type */
function withReadonlyArrays(type) {
  return type
    .replace(/(\w+)\[\]\[\]/g, 'ReadonlyArray<$1[]>')
    .replace(/(?<!readonly )(\([^()]*\)|\w+)\[\]/g, 'readonly $1[]')
    .replace(/\bMap</g, 'Record<');
}

/**
 * @param {string} text one declaration
 * @param {string} name
 * @param {boolean} isOptions
 */
function rewrite(text, name, isOptions) {
  const members = text
    .replace(/@\{(\w+)\}/g, (_, field) => field.replace(/_(.)/g, (it) => it[1].toUpperCase()))
    .replace(MEMBER, (_, before, comment = '', member, mark, given) => {
      const type = withReadonlyArrays(given.replace(/( \| undefined)+$/, ''));
      if (!isOptions) {
        const isOptional = mark || given.endsWith(' | undefined');
        return `${before}readonly ${member}${isOptional ? '?' : ''}: ${type};`;
      }
      if (comment.includes('@required')) return `${before}${member}: ${type};`;
      const absent = NULLABLE.includes(name) ? 'null | undefined' : 'undefined';
      return `${before}${member}?: ${type.includes('=>') ? `(${type})` : type} | ${absent};`;
    });
  return members
    .replace(/^export type .*/m, withReadonlyArrays)
    .replace(/(\n \*)? @(options|required)\b/g, '');
}

/**
 * @param {string} text
 * @param {string[]} names
 * @param {string} from
 * @returns {string} an import of those of the names that the text uses
 */
function importsFor(text, names, from) {
  const code = text.replace(/\/\*\*.*?\*\//gs, '');
  const used = [...new Set(names)].filter((name) => new RegExp(`\\b${name}\\b`).test(code));
  return used.length > 0 ? `import type { ${used.join(', ')} } from '${from}';\n` : '';
}

/** Writes src/js/generated, and `glue.d.ts` in each build's folder. @param {string[]} builds */
export function generateTypes(builds) {
  const folder = join(root, 'src/js/generated');
  mkdirSync(folder, { recursive: true });
  for (const build of builds) {
    const source = readFileSync(join(root, 'build', build, 'sherwood.d.ts'), 'utf8');
    /** @type {{ name: string, text: string, file: string }[]} */
    const moved = [];
    const found = [...source.matchAll(DECLARATION)];
    /** An interface with other spellings of options has several declarations. */
    const has = (/** @type {string} */ name, /** @type {RegExp} */ pattern) =>
      found.some((it) => (it[2] ?? it[3]) === name && pattern.test(it[0]));
    const glue = source.replace(DECLARATION, (text, comment = '', interfaceName, typeName) => {
      const name = interfaceName ?? typeName;
      if (OF_GLUE.includes(name)) return text;
      const isOptions = has(name, /@options/);
      const rewritten = rewrite(text, name, isOptions);
      if (comment.includes('@internal')) return rewritten;
      const ofTraining = [...Object.keys(CLASSES), 'TrainOptions', 'ParamOptions', 'Trial'].join(
        '|',
      );
      const holdsClass = has(name, new RegExp(`(: |extends )(${ofTraining})\\b`));
      moved.push({
        name,
        text: rewritten,
        file: holdsClass ? 'train-options' : isOptions ? 'options' : 'results',
      });
      return '';
    });
    const files = ['results', 'options', 'train-options'];
    const namesIn = (/** @type {string} */ file) =>
      moved.flatMap((it) => (it.file === file ? it.name : []));
    for (const [at, file] of files.entries()) {
      const text = moved
        .flatMap((it) => (it.file === file ? it.text : []))
        .sort()
        .join('\n\n');
      const imports = [
        ...files
          .slice(0, at)
          .map((earlier) => importsFor(text, namesIn(earlier), `./${earlier}.js`)),
        ...Object.entries(CLASSES).map(([name, from]) => importsFor(text, [name], from)),
      ];
      const notice = '// Generated from the Rust types by `npm run build`.\n';
      writeFileSync(join(folder, `${file}.ts`), `${notice}${imports.join('')}\n${text}\n`);
    }
    const imports = importsFor(glue, namesIn('results'), '#generated/results');
    const added = 'export function addExtras(bytes: Uint8Array): Promise<void>;\n';
    writeFileSync(join(root, 'build', build, 'glue.d.ts'), imports + glue + added);
  }
}

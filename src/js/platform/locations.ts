/** Where an app says that the package's files are. */

import { sharedKey } from '../entries.js';
import { badParameter } from '../errors.js';
import type { ConverterName } from '../formats/detect.js';
import { isA } from '../realms.js';
import type { BuildName } from '../runtime/builds.js';

export type ScriptName = ConverterName | 'worker';

/** A file in the package's `dist` folder that is loaded when it is needed. */
export type PackageFile =
  | `sherwood-${BuildName | `${BuildName}-${'core' | 'extras'}` | 'predict' | 'bandit'}.wasm`
  | `${ScriptName}.js`
  | `node-${ScriptName}.mjs`;

/** Gives a file's URL (in Node, a path or a file URL), or nothing to leave it where it is. */
export type FileLocator = (file: PackageFile) => string | URL | undefined;

/** One call to `locateFiles` serves every entry point. */
const settings = globalThis as Record<symbol, FileLocator | undefined>;
const LOCATOR = sharedKey('locator');

const isLocation = (value: unknown): value is string | URL =>
  isA(value, 'URL') || (typeof value === 'string' && value !== '');

/**
 * Says where the package's `.wasm` files and worker scripts are, for an app that serves them itself.
 * Call it before anything else.
 *
 * @param where a folder that holds copies under their own names, or a function that locates each.
 * A relative location starts from the page, or in Node from the working directory.
 */
export function locateFiles(where: string | URL | FileLocator): void {
  if (typeof where === 'function') settings[LOCATOR] = where;
  else if (isLocation(where))
    settings[LOCATOR] = (file) => `${String(where).replace(/\/$/, '')}/${file}`;
  else throw badParameter("locateFiles takes a folder's URL, or a function of a file's name.");
}

export function chosenLocation(file: PackageFile): string | undefined {
  const location = settings[LOCATOR]?.(file);
  if (location === undefined) return undefined;
  if (isLocation(location)) return String(location);
  throw badParameter(
    `The function given to locateFiles must return a URL for ${file}, or nothing.`,
  );
}

/** A static file server on loopback. The package carries it, so it imports only Node's own. */

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, posix } from 'node:path';

/** @type {Record<string, string>} */
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.csv': 'text/csv',
  '.wasm': 'application/wasm',
};

/** Browsers allow shared memory, and so threads, only on pages served with these. */
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Browsers keep work by port, so it stays the same, and is none that other tools commonly take. */
const USUAL_PORT = 7437;

/**
 * @param {string} folder
 * @param {{ isolate?: boolean, port?: number, headers?: Record<string, string> }} [options]
 * port 0 takes any free one
 * @returns {Promise<{ url: string, close: () => Promise<void> }>}
 */
export async function serve(folder, { isolate = true, port = 0, headers } = {}) {
  const server = createServer(async (request, response) => {
    try {
      const asked = decodeURIComponent(new URL(request.url ?? '/', 'http://localhost').pathname);
      // Normalising an absolute path drops any ".." that would lead out of the folder.
      const path = posix.normalize(asked.replaceAll('\\', '/')).replace(/\/$/, '/index.html');
      const body = await readFile(join(folder, path));
      const type = TYPES[extname(path)] ?? 'application/octet-stream';
      response.writeHead(200, {
        'Content-Type': type,
        'Cache-Control': 'no-cache',
        ...(isolate && ISOLATION),
        ...headers,
      });
      response.end(body);
    } catch {
      response.writeHead(404).end('Not found');
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}/`,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

/**
 * Serves the page on the chosen port, or else on the usual one if that is free, and says where.
 * @param {string} folder
 * @param {string} [chosen]
 */
export async function servePage(folder, chosen = process.env.PORT) {
  try {
    const { url } = await serve(folder, { port: Number(chosen || USUAL_PORT) }).catch((error) => {
      if (chosen) throw error;
      console.log(
        `Port ${USUAL_PORT} is taken. Work that was kept there will not show on another.`,
      );
      return serve(folder);
    });
    console.log(`Sherwood is at ${url}\nPress Ctrl+C to stop.`);
  } catch (error) {
    console.error(`Could not serve on port ${chosen}: ${/** @type {Error} */ (error).message}`);
    process.exitCode = 1;
  }
}

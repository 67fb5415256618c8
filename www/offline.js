/** The service worker. The build puts `BUILD`, a version and a list of files, ahead of this. */

// Copies of the page in other folders of this host share the one list of caches.
const PREFIX = `sherwood ${self.registration.scope} `;
const CACHE = PREFIX + BUILD.version;

self.addEventListener('install', (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(BUILD.files)));
});

self.addEventListener('activate', (event) => event.waitUntil(takeOver()));

self.addEventListener('fetch', (event) => {
  if (event.request.method === 'GET') event.respondWith(answer(event.request));
});

async function takeOver() {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  }
  // Firefox never settles this while a page's threads sleep, and would hold up every later request.
  void self.clients.claim();
}

/**
 * The page comes from the host when it can, so that a new release shows. Assets never change.
 * @param {Request} request
 */
async function answer(request) {
  const cache = await caches.open(CACHE);
  const kept = (key) => cache.match(key, { ignoreVary: true });
  if (request.mode !== 'navigate') return (await kept(request)) ?? fetch(request);
  return fetch(request).catch(async () => (await kept('./')) ?? Response.error());
}

/** `npm start`: installs the tools, builds, and serves the page. PORT picks the port. */

import { buildPageAlone, PAGE } from './bundle.mjs';
import { servePage } from './serve.mjs';
import { main } from './shell.mjs';

await main(async () => {
  await buildPageAlone();
  await servePage(PAGE);
});

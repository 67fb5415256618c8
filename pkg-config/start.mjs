/** `npm start`: installs the tools, builds, and serves the page. PORT picks the port. */

import { buildPackage, buildPage } from './bundle.mjs';
import { serve } from './serve.mjs';
import { main, SetupError } from './shell.mjs';

const USUAL_PORT = 8080;

await main(async () => {
  await buildPackage();
  const page = await buildPage();
  const chosen = process.env.PORT;
  const { url } = await serve(page, { port: Number(chosen ?? USUAL_PORT) }).catch((error) => {
    if (chosen) throw new SetupError(`Could not serve on port ${chosen}: ${error.message}`);
    return serve(page);
  });
  console.log(`\nSherwood is at ${url}\nPress Ctrl+C to stop.`);
});

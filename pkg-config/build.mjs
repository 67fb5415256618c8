/** `npm run build`, which packing and installing from git run too. */

import { buildPackage } from './bundle.mjs';
import { main } from './shell.mjs';

await main(buildPackage);

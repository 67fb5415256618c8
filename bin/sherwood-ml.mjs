#!/usr/bin/env node
/** `npx sherwood-ml`. The commands are in src/js/cli, and this adds the page that the package carries. */

import { fileURLToPath } from 'node:url';
import { main } from '../dist/cli.js';
import { servePage } from '../pkg-config/serve.mjs';

const page = fileURLToPath(new URL('../build/www', import.meta.url));
await main(process.argv.slice(2), (port) => servePage(page, port));

#!/usr/bin/env node
/** `npx sherwood-ml`: serves the page that the package carries. PORT picks the port. */

import { fileURLToPath } from 'node:url';
import { servePage } from '../pkg-config/serve.mjs';

const USAGE = `Usage: npx sherwood-ml

Serves Sherwood's page to this computer only, and prints its address.
Set PORT to choose the port.`;

const [argument] = process.argv.slice(2);
if (argument === undefined) {
  await servePage(fileURLToPath(new URL('../build/www', import.meta.url)));
} else if (argument === '--help' || argument === '-h') {
  console.log(USAGE);
} else {
  console.error(USAGE);
  process.exitCode = 1;
}

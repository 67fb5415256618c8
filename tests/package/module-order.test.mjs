import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { checkModuleOrder } from '../../pkg-config/imports.mjs';
import { scratchFolder } from '../support/data.mjs';

/** Checks a crate whose modules are `base`, `table` and `model`, and which has one more file. */
function check(file, code) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'lib.rs'), 'mod base;\n\npub mod table;\n\npub mod model;\n');
  mkdirSync(dirname(join(folder, file)), { recursive: true });
  writeFileSync(join(folder, file), code);
  checkModuleOrder(folder);
}

test('the lint refuses a module that uses a later one, however the path is written', () => {
  for (const [file, code] of [
    ['table.rs', 'use crate::model::Model;'],
    ['table/mod.rs', 'use super::model;'],
    ['table/read.rs', 'fn load() { super::super::model::load(); }'],
    ['table/read.rs', 'use crate::{\n    base::{Code, Error},\n    model::Model,\n};'],
  ]) {
    assert.throws(() => check(file, code), /table.*\.rs uses crate::model/, code);
  }
});

test('the lint allows earlier modules, inner ones of the same name, and links in comments', () => {
  for (const code of [
    'use crate::{base::Error, table::Table};',
    'use super::model;',
    'use crate::{base::{error, model}};',
    '/// See [`crate::model::Model`].',
  ]) {
    check('table/read.rs', code);
  }
});

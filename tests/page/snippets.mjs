import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../pkg-config/shell.mjs';
import { scratchFolder } from '../support/data.mjs';
import { python } from '../support/judge.mjs';
import { downloadText, part } from './harness.mjs';

/** Runs a snippet beside its files, and gives the JSON that one more line prints. */
export function runSnippet(program, name, code, files) {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/sherwood-ml'), 'junction');
  for (const [file, content] of Object.entries({ ...files, [name]: code })) {
    writeFileSync(join(cwd, file), content);
  }
  return JSON.parse(
    execFileSync(program, [name], { cwd, encoding: 'utf8' }).trim().split('\n').at(-1),
  );
}

/** Runs the Python of the tab Use beside the module that it offers, and gives an expression's value. */
export async function runPython(page, files, expression = 'predictions.tolist()') {
  const code = await downloadText(page, 'Download', part(page, 'Python'));
  return runSnippet(python, 'predict.py', `${code}import json\nprint(json.dumps(${expression}))`, {
    ...files,
    'sherwood_model.py': await downloadText(page, 'Download for Python'),
  });
}

import { toCsv } from '../support/data.mjs';
import { taskRows } from '../support/tasks.mjs';
import { button, chooseFile, downloadScored, openTab, train } from './harness.mjs';

/** Simulated features, and the columns that `answers` makes of each row. */
export function taskCsv(answers, count = 600) {
  const rows = taskRows(count).map((row, at) => {
    const { size, age, fine, colour } = row;
    return { size, age, fine, colour, ...answers(row, at) };
  });
  return toCsv(rows);
}

export const questions = (page) =>
  page.getByRole('group', { name: 'Question' }).getByRole('button');
export const asked = (page) => page.locator('.questions [aria-pressed="true"]').textContent();
export const tabs = (page) => page.getByRole('tab').allTextContents();

export async function trainFast(page, offer) {
  if (offer) await button(page, offer).click();
  await page.getByLabel('Effort').selectOption('fast');
  await train(page);
}

/** The scored file's cells, by column. */
export async function scoreColumns(page, text, name = 'new.csv') {
  await openTab(page, 'Use');
  await chooseFile(page, name, text, 'Choose a file to score');
  await page.getByText(`rows of ${name}`).waitFor();
  const [names, ...rows] = await downloadScored(page);
  return Object.fromEntries(names.map((it, at) => [it, rows.map((cells) => cells[at])]));
}

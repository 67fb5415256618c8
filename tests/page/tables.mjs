/** Simulated tables, the same on every run. */

import { generator } from '../../benches/data.mjs';

export const TOWNS = ['Ayr', 'Bath', 'Cork', 'Derry', 'Ely', 'Fife'];

export function toCsv(header, rows) {
  const quote = (cell) => (/[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return [header, ...rows].map((row) => `${row.map(String).map(quote).join(',')}\n`).join('');
}

/** Rents that depend on numbers, a category and missing cells, so trees split on all three. */
export function rentsCsv() {
  let state = 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const rows = Array.from({ length: 1500 }, () => {
    const area = Math.round(200 + random() * 1000) / 10;
    const town = Math.floor(random() * TOWNS.length);
    const age = random() < 0.2 ? '' : Math.floor(random() * 80);
    const ageCost = age === '' ? 400 : age * 4;
    const rent = 500 + area * 8 + (town % 3) * 250 - ageCost + random() * 40;
    return [area, TOWNS[town], age, Math.round(rent)];
  });
  return toCsv(['area', 'town', 'age', 'rent'], rows);
}

/** Whether a flat was let, from a number, a category with odd labels, a date and some luck. */
export function lettingsCsv() {
  const random = generator(99991);
  const kinds = ['007', 'None', 'loft, "top"', 'café'];
  const rows = Array.from({ length: 800 }, (_, row) => {
    const [rent, kind, day] = [1000, 4, 365].map((count) => Math.floor(random() * count));
    const listed = new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10);
    const appeal = -rent / 250 + (kind % 2) * 2 + (day > 180 ? 1 : 0) + random() * 3;
    return [row % 9 ? rent : 'NA', kinds[kind], listed, appeal > 1 ? 'let' : 'empty'];
  });
  return toCsv(['rent [£]', 'kind', 'listed', 'outcome'], rows);
}

/** Eight like visits of each customer, whose spending is mostly the customer's own. */
export function visitsCsv() {
  const random = generator(4242);
  const rows = Array.from({ length: 60 }, (_, customer) => {
    const [age, habit] = [20 + Math.floor(random() * 50), random() * 100];
    return Array.from({ length: 8 }, () => {
      const items = 1 + Math.floor(random() * 9);
      return [`C${customer}`, age, items, (habit + items + random() * 5).toFixed(1)];
    });
  });
  return toCsv(['customer', 'age', 'items', 'spent'], rows.flat());
}

/** A level that wanders from day to day, which nothing foretells. */
export function walkCsv() {
  const random = generator(777);
  let level = 100;
  const rows = Array.from({ length: 400 }, (_, day) => {
    level += random() * 4 - 2 + 0.3;
    const date = new Date(Date.UTC(2023, 0, 1 + day)).toISOString().slice(0, 10);
    return [date, random().toFixed(3), level.toFixed(2)];
  });
  return toCsv(['day', 'noise', 'level'], rows);
}

/** Loans of which about `share` go bad, the more often with debt the higher `signal` is. */
export function loansCsv({ rows: length, seed, share = 0.2, signal = 2 }) {
  const random = generator(seed);
  const rows = Array.from({ length }, () => {
    const [debt, income, age] = [random(), random(), random()];
    const odds = (share / (1 - share)) * Math.exp(signal * (2 * debt - income - 0.5));
    const outcome = random() < odds / (1 + odds) ? 'bad' : 'good';
    return [...[debt, income, age].map((cell) => cell.toFixed(4)), outcome];
  });
  return toCsv(['debt', 'income', 'age', 'outcome'], rows);
}

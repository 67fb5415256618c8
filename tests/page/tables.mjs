/** Made-up tables, the same on every run. */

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

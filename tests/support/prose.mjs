/** Simulated tables with text, and with signals that a blend or a derived feature can use. */

import { randomSource } from './random.mjs';

/** For each script: what joins words, the word that raises the target, the one that lowers it, and filler. */
export const SCRIPTS = {
  english: [
    ' ',
    'broken',
    'lovely',
    'the parcel came on monday with a note and box was left at door',
  ],
  russian: [
    ' ',
    'сломан',
    'отлично',
    'посылка пришла в понедельник коробка была у двери с запиской',
  ],
  chinese: ['', '故障', '满意', '包裹 周一 到达 盒子 放在 门口 还有 便条 我们 已经 收到 今天'],
  thai: ['', 'เสียหาย', 'ยอดเยี่ยม', 'พัสดุ มาถึง วันจันทร์ กล่อง วางไว้ หน้าประตู พร้อม โน้ต ได้รับ'],
};

/** `remark` and `size` decide `cost`, `late` and `grade`. */
export function remarks(count, name, script = 'english') {
  const random = randomSource(`remarks ${name}`);
  const [joiner, raises, lowers, filler] = SCRIPTS[script];
  const words = filler.split(' ');
  return Array.from({ length: count }, () => {
    const [isBad, isGood, size] = [random.uniform() < 0.3, random.uniform() < 0.3, random.normal()];
    const own = Array.from(
      { length: 5 + random.below(4) },
      () => words[random.below(words.length)],
    );
    const remark = random.shuffled([
      ...own,
      ...(isBad ? [raises] : []),
      ...(isGood ? [lowers] : []),
    ]);
    const cost = 3 * isBad - 2 * isGood + size + 0.5 * random.normal();
    const grade = cost < -1 ? 'low' : cost < 1.5 ? 'mid' : 'high';
    return { remark: remark.join(joiner), size, cost, late: cost > 1 ? 'yes' : 'no', grade };
  });
}

export function onRemarks(target, options = {}) {
  return { target, ignore: ['cost', 'late', 'grade'].filter((it) => it !== target), ...options };
}

/** Eight numbers that each add a little, a colour, and a step along `a - b`. The noise has an RMSE of 1. */
export function smoothRows(count, name, step = 0) {
  const random = randomSource(`smooth ${name}`);
  return Array.from({ length: count }, () => {
    const numbers = Array.from('abcdefgh', (column) => [column, random.normal()]);
    const row = { ...Object.fromEntries(numbers), colour: ['red', 'blue', null][random.below(3)] };
    const sum = numbers.reduce((total, [, value]) => total + value, 0);
    const mean = sum + (row.colour === 'red') + step * (row.a > row.b);
    return { ...row, h: random.uniform() < 0.03 && step ? null : row.h, y: mean + random.normal() };
  });
}

export function rmse(model, rows, target) {
  const errors = model.predictRows(rows).map(({ value }, at) => (value - rows[at][target]) ** 2);
  return Math.sqrt(errors.reduce((sum, error) => sum + error) / rows.length);
}

/** The parts of a date, by arithmetic on its ISO text, which no session's time zone can change. */

import type { DatePart } from '../../generated/results.js';
import type { Dialect } from './dialects.js';
import { choose } from './expressions.js';
import type { Bind } from './steps.js';

const ISO =
  '[0-9]{4}-(0[1-9]|1[0-2])-[0-3][0-9]([t ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?(z| utc|[+-][01][0-9](:?[0-5][0-9]){0,2})?)?';

/** Whether text in lower case has the form that `dateParts` reads. SQLite has no regular expressions. */
export function isIso(text: string, dialect: Dialect): string {
  if (dialect.id !== 'sqlite') return dialect.matches(text, ISO);
  const shape = `${text} || 't00:' GLOB '[0-9]???-??-??[t ][0-2]?:*' AND SUBSTR(${text}, 12, 2) < '24'`;
  return `${shape} AND JULIANDAY(UPPER(${text})) > 0`;
}

/** Days since 1 March of the year 0. A year that starts in March has its leap day last. */
function daysBefore(year: string, month: string, bind: Bind): string {
  const shift = `FLOOR((${month} - 3) / 12e0)`;
  const years = bind(`${year} + ${shift}`);
  return `(FLOOR(${years} * 365.25e0) - FLOOR(${years} / 100) + FLOOR(${years} / 400) + FLOOR((${month} - 12 * ${shift}) * 30.6e0 - 91.3e0))`;
}

/** From that day to 1970. */
const EPOCH = 719_468;

/**
 * @param text a name for text that `isIso`, or for NULL
 * @param fail what a day that does not exist gives
 */
export function dateParts(
  text: string,
  fail: string,
  dialect: Dialect,
  bind: Bind,
): Record<DatePart, string> {
  const number = (of: string, start: number, length: number | string = 2): string =>
    `COALESCE(CAST(NULLIF(SUBSTR(${of}, ${start}, ${length}), '') AS ${dialect.doubleType}), 0)`;
  const year = bind(`CAST(SUBSTR(${text}, 1, 4) AS ${dialect.doubleType})`);
  const [month, day] = [bind(number(text, 6)), bind(number(text, 9))];
  // The seconds and the zone, such as `05.25+0100`.
  const rest = bind(
    ['z', ' utc', ':'].reduce(
      (inner, it) => `REPLACE(${inner}, '${it}', '')`,
      `SUBSTR(${text}, 17)`,
    ),
  );
  const sign = bind(dialect.position("'+'", dialect.concat(`REPLACE(${rest}, '-', '+')`, "'+'")));
  const zone = `SUBSTR(${rest}, ${sign})`;
  const offset = `(${number(zone, 2)} * 3600 + ${number(zone, 4)} * 60 + ${number(zone, 6)})`;
  const seconds = `${number(text, 12)} * 3600 + ${number(text, 15)} * 60 + ${choose(`${rest} LIKE '%-%'`, '1', '-1')} * ${offset}`;
  const days = `${daysBefore(year, month, bind)} + ${day}`;
  const moment = bind(
    choose(
      `${days} > ${daysBefore(year, `${month} + 1`, bind)} OR (${day} < 1 AND ${year} >= 0)`,
      fail,
      `(${days} - ${EPOCH + 1}) * 864e5 + (${seconds}) * 1000 + FLOOR(${number(rest, 1, `${sign} - 1`)} * 1000 + 0.5e0)`,
    ),
  );
  // Back to the calendar, now in UTC.
  const count = `FLOOR(${moment} / 864e5)`;
  const centuries = bind(`FLOOR((${count} + ${EPOCH}.75e0) / 36524.25e0)`);
  const julian = `(${count} + ${EPOCH} + ${centuries} - FLOOR(${centuries} / 4e0))`;
  const years = bind(`FLOOR((${julian} + 0.75e0) / 365.25e0)`);
  const sinceMarch = bind(`${julian} - FLOOR(${years} * 365.25e0)`);
  const months = `FLOOR((${sinceMarch} + 0.5e0) / 30.6e0)`;
  const isEarly = `${sinceMarch} > 305`;
  return {
    time: `${moment} / 864e5`,
    month: `${months} + ${choose(isEarly, '-9', '3')}`,
    day: `${sinceMarch} + 1 - FLOOR(${months} * 30.6e0 + 0.5e0)`,
    dayOfYear: choose(
      isEarly,
      `${sinceMarch} - 305`,
      `${count} + ${EPOCH + 1} - ${daysBefore(years, '1', bind)}`,
    ),
    weekday: `${count} + 4 - 7 * FLOOR((${count} + 3) / 7e0)`,
    hour: `(${moment} - ${count} * 864e5) / 36e5`,
  };
}

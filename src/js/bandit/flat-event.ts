/** An event of plain numbers, flags and ASCII text, laid out as `FlatEvent` in the engine is. */

import { isRecord } from '../options.js';
import { featuresOf } from './events.js';
import type { BanditEvent } from './types.js';

const [NEXT_ACTION, NUMBER] = [-1, -1];

/** Used again by each event. A larger one goes as JSON. */
const text = new Uint8Array(1 << 14);
const numbers = new Float64Array(3 << 10);
let [textEnd, numbersEnd] = [0, 0];

/** Gives the length, or NaN for what is not ASCII. */
function addText(letters: string): number {
  let allBits = 0;
  for (let at = 0; at < letters.length; at++) {
    const code = letters.charCodeAt(at);
    text[textEnd + at] = code;
    allBits |= code;
  }
  textEnd += letters.length;
  return allBits < 128 ? letters.length : Number.NaN;
}

function addFeature(keyLength: number, textLength: number, number: number): boolean {
  numbers[numbersEnd++] = keyLength;
  numbers[numbersEnd++] = textLength;
  numbers[numbersEnd++] = number;
  const hasRoom = textEnd <= text.length && numbersEnd <= numbers.length;
  return hasRoom && Number.isFinite(keyLength + textLength + number);
}

function addFeatures(features: unknown): boolean {
  if (!isRecord(features) || Object.getPrototypeOf(features) !== Object.prototype) return false;
  for (const key of Object.keys(features)) {
    const value = features[key];
    const isAmount = typeof value === 'boolean' || (typeof value === 'number' && key !== 'id');
    const isText = typeof value === 'string' || (typeof value === 'number' && !isAmount);
    if (key[0] === '_' || !(isAmount || isText)) return false;
    const isAdded = isAmount
      ? addFeature(addText(key), NUMBER, Number(value))
      : addFeature(addText(key), addText(String(value)), typeof value === 'number' ? value : 0);
    if (!isAdded) return false;
  }
  return true;
}

/** For an event that has been checked. Gives nothing if it must go as JSON. */
export function flatten(event: BanditEvent): [Uint8Array, Float64Array] | undefined {
  textEnd = numbersEnd = 0;
  if (!addFeatures(event.context ?? {})) return undefined;
  for (const action of event.actions) {
    if (!(addFeature(NEXT_ACTION, 0, 0) && addFeatures(featuresOf(action)))) return undefined;
  }
  return [text.subarray(0, textEnd), numbers.subarray(0, numbersEnd)];
}

/** An event's id tells its deadline and its slots, so that old ids need not be remembered. */

const PARTS = /^([0-9a-z]+)_(-?[0-9a-z]{1,11})_([1-9]\d{0,4})_[0-9a-z]{13,24}$/;

/** A short stand-in for a decider's name, in ids and keys. It is the name's FNV-1a hash. */
export function tagOf(name: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x1000193);
  return (hash >>> 0).toString(36);
}

/** Twelve letters that no other decider has. */
export function newWriter(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => (byte % 36).toString(36)).join('');
}

export function eventId(tag: string, deadline: number, slots: number, serial: string): string {
  return `${tag}_${deadline.toString(36)}_${slots}_${serial}`;
}

/** Nothing if no decider with this tag made the id. */
export function readEventId(
  tag: string,
  id: string,
): { deadline: number; slots: number } | undefined {
  const [, own, deadline = '', slots] = PARTS.exec(id) ?? [];
  return own === tag
    ? { deadline: Number.parseInt(deadline, 36), slots: Number(slots) }
    : undefined;
}

/** A walk over the XML of a workbook's part. */

import { Parser } from 'saxen';

export type Attributes = (name: string) => string | undefined;

export interface Visitor {
  open?(tag: string, attribute: Attributes): void;
  close?(tag: string): void;
  text?(text: string): void;
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** The library's own cuts code points to 16 bits. */
function decode(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(/&(?:#(x[\da-fA-F]+|\d+)|(amp|lt|gt|quot|apos));/g, (_, code, name) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] as string),
  );
}

/** Writers choose their own prefixes, so names come without them. */
export function walk(xml: string, { open, close, text }: Visitor): void {
  const local = (name: string): string => name.slice(name.indexOf(':') + 1);
  const parser = new Parser();
  parser.on('openTag', (name, attributes) =>
    open?.(local(name), (wanted) => {
      const all = attributes();
      const key = wanted[0] === ':' ? Object.keys(all).find((it) => it.endsWith(wanted)) : wanted;
      const value = all[key ?? wanted];
      return value && decode(value);
    }),
  );
  parser.on('closeTag', (name) => close?.(local(name)));
  parser.on('text', (value) => text?.(decode(value)));
  parser.on('cdata', (value) => text?.(value));
  parser.on('error', (error) => {
    throw error;
  });
  parser.parse(xml);
}

/** The little of Protocol Buffers that writing ONNX takes. */

/** Its values by field number. A number is a varint, and an array repeats its field. */
export interface Message {
  [field: number]: Value | readonly Value[];
}

type Value = number | string | Uint8Array | Message;

export function encode(message: Message): Uint8Array<ArrayBuffer> {
  let [bytes, length] = [new Uint8Array(64), 0];
  const reserve = (more: number): void => {
    if (length + more <= bytes.length) return;
    const larger = new Uint8Array(2 * (length + more));
    larger.set(bytes);
    bytes = larger;
  };
  // Nothing that we write is negative, or takes over 31 bits.
  const varint = (value: number): void => {
    reserve(5);
    for (; value > 127; value >>= 7) bytes[length++] = value | 128;
    bytes[length++] = value;
  };
  for (const [field, values] of Object.entries(message)) {
    for (const value of [values].flat() as Value[]) {
      const isVarint = typeof value === 'number';
      varint(8 * Number(field) + (isVarint ? 0 : 2));
      if (isVarint) varint(value);
      else {
        const content = contentOf(value);
        varint(content.length);
        reserve(content.length);
        bytes.set(content, length);
        length += content.length;
      }
    }
  }
  return bytes.slice(0, length);
}

function contentOf(value: Exclude<Value, number>): Uint8Array {
  if (typeof value === 'string') return new TextEncoder().encode(value);
  return value instanceof Uint8Array ? value : encode(value);
}

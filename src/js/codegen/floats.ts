/** 32-bit floats in generated code. */

/** The number with the fewest digits that rounds to this 32-bit float. */
export function shortest(float: number): number {
  for (let digits = 7; ; digits++) {
    const short = Number(float.toPrecision(digits));
    if (digits > 8 || Math.fround(short) === float) return short;
  }
}

export function floatBelow(float: number): number {
  const floats = Float32Array.of(float);
  const bits = new Uint32Array(floats.buffer);
  bits[0] = float === 0 ? 0x8000_0001 : (bits[0] as number) + (float > 0 ? -1 : 1);
  return floats[0] as number;
}

/**
 * The steps of the engine's `expf`, which is FreeBSD's. An end of a range is a difference of large
 * numbers, in which their last bit shows.
 * @param round gives the code of an expression rounded to 32 bits, which may be used several times
 * @param call gives the code of a call of `floor` or `pow`
 */
export function exponential(
  x: string,
  round: (expression: string) => string,
  call: (name: 'floor' | 'pow') => string,
): string {
  const k = round(`${call('floor')}(${round(`${x} * 1.4426950216293335e0`)} + 0.5e0)`);
  const [high, low] = [
    round(`${x} - ${k} * 0.693145751953125e0`),
    round(`${k} * 1.428606765330187e-6`),
  ];
  const r = round(`${high} - ${low}`);
  const square = round(`${r} * ${r}`);
  const series = round(`0.16666625440120697e0 - ${round(`${square} * 0.0027667332906275988e0`)}`);
  const c = round(`${r} - ${round(`${square} * ${series}`)}`);
  const ratio = round(`${round(`${r} * ${c}`)} / ${round(`2 - ${c}`)}`);
  return `${round(`1 + ${round(`${round(`${ratio} - ${low}`)} + ${high}`)}`)} * ${call('pow')}(2, ${k})`;
}

import { useAsync } from '../../hooks/useAsync';
import { openUnpacked } from '../../shared/readHead';
import { CHOICES } from './ReadForm';

/** How much is shown before the first letter in doubt, and in all. */
const LEAD = 24;
const LENGTH = 80;

/** The usual encodings, each with what it makes of a piece of the file. */
export function EncodingChoice({
  file,
  onChoose,
}: {
  file: File;
  onChoose: (encoding: string) => void;
}) {
  const { value: bytes } = useAsync(() => findDoubt(file), [file]);
  if (!bytes) return null;
  const [, ...encodings] = CHOICES.encoding;
  const previews = encodings.flatMap(([encoding, name]) => {
    const text = new TextDecoder(encoding).decode(bytes, { stream: true });
    const isWide = encoding === 'utf-16le';
    return /[\ufffd\x80-\x9f]/.test(text) || isWide !== bytes.includes(0)
      ? []
      : { encoding, name, text };
  });
  return (
    <ul class="encodings" aria-label="Choose the encoding that reads right">
      {previews.map(({ encoding, name, text }) => (
        <li key={encoding}>
          <button type="button" onClick={() => onChoose(encoding)}>
            <strong>{name}</strong> <span>{text.replace(/\s+/g, ' ')}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** The bytes around the first that is not plain ASCII, which all the encodings read alike. */
async function findDoubt(file: File): Promise<Uint8Array | undefined> {
  const reader = (await openUnpacked(file)).getReader();
  try {
    for (let { value } = await reader.read(); value; { value } = await reader.read()) {
      const at = value.findIndex((byte) => byte > 127 || byte === 0);
      if (at < 0) continue;
      const start = value[at] === 0 ? 0 : Math.max(value.lastIndexOf(10, at) + 1, at - LEAD);
      return value.slice(start, start + LENGTH);
    }
    return undefined;
  } finally {
    reader.cancel().catch(() => {});
  }
}

import { useState } from 'preact/hooks';
import { DownloadButton } from './DownloadButton';
import { Scroller } from './Scroller';
import { Section } from './Section';

interface Props {
  title: string;
  note: string;
  fileName: string;
  code: string;
}

/** Code, with buttons to copy and download it. */
export function Snippet({ title, note, fileName, code }: Props) {
  const [copy, setCopy] = useState<{ code: string; outcome: string }>();
  async function toClipboard() {
    try {
      await navigator.clipboard.writeText(code);
      setCopy({ code, outcome: 'Copied.' });
    } catch {
      setCopy({ code, outcome: 'The browser would not copy. Select the text, or download it.' });
    }
  }
  return (
    <Section title={title} note={note}>
      <Scroller
        label={fileName}
        className={fileName.endsWith('.txt') ? 'snippet prose' : 'snippet'}
      >
        <pre>{code}</pre>
      </Scroller>
      <div class="controls centred">
        <button type="button" onClick={toClipboard}>
          Copy
        </button>
        <DownloadButton fileName={fileName} content={() => code}>
          Download
        </DownloadButton>
        <small role="status">{copy?.code === code ? copy.outcome : null}</small>
      </div>
    </Section>
  );
}

import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Longer than a double click or a double tap takes. */
const READING_MILLISECONDS = 500;

interface Props {
  title: string;
  /** The words of the button that goes ahead, and of the one that does not. */
  yes: string;
  no: string;
  onYes: () => void;
  /** After either answer. */
  onClose: () => void;
  children: ComponentChildren;
}

/** Asks before work is lost. The focus starts on the harmless answer. */
export function ConfirmDialog({ title, yes, no, onYes, onClose, children }: Props) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const [isRead, setRead] = useState(false);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    const timer = setTimeout(() => setRead(true), READING_MILLISECONDS);
    return () => clearTimeout(timer);
  }, []);

  const answer = (act?: () => void) => (event: MouseEvent) => {
    if (event.detail > 1) return;
    dialog.current?.close();
    onClose();
    act?.();
  };
  return (
    <dialog ref={dialog} aria-labelledby={id} aria-describedby={`${id}-text`} onCancel={onClose}>
      <div class="stack">
        <h3 id={id}>{title}</h3>
        <p id={`${id}-text`}>{children}</p>
        <div class="controls">
          <button type="button" onClick={answer()}>
            {no}
          </button>
          <button type="button" class="danger" disabled={!isRead} onClick={answer(onYes)}>
            {yes}
          </button>
        </div>
      </div>
    </dialog>
  );
}

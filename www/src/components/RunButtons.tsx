import { useRef, useState } from 'preact/hooks';
import { ConfirmDialog } from './ConfirmDialog';

interface Props {
  start: string;
  stop?: string;
  running: boolean;
  /** While the form lacks something that it needs. */
  disabled?: boolean;
  /** Such as "run". If given, restarting work that is under way asks for confirmation. */
  workName?: string;
  onStop: () => void;
}

/** One button that submits the form around it, and one that stops what that began. */
export function RunButtons({ start, stop = 'Cancel', running, disabled, workName, onStop }: Props) {
  const startButton = useRef<HTMLButtonElement>(null);
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <button
        ref={startButton}
        type="submit"
        class="primary"
        disabled={disabled}
        onClick={(event) => {
          if (!running || !workName) return;
          event.preventDefault();
          // A double click means one start.
          if (event.detail < 2) setAsking(true);
        }}
      >
        {start}
      </button>
      <button
        type="button"
        disabled={!running}
        onClick={() => {
          onStop();
          // This button is about to be disabled, which would lose the keyboard focus.
          startButton.current?.focus();
        }}
      >
        {stop}
      </button>
      {isAsking && (
        <ConfirmDialog
          title="Start again?"
          yes="Yes, start again"
          no="No, leave it"
          onYes={() => startButton.current?.form?.requestSubmit()}
          onClose={() => setAsking(false)}
        >
          {running
            ? `The ${workName} under way would be thrown away.`
            : `The ${workName} has now ended, so nothing would be lost.`}
        </ConfirmDialog>
      )}
    </>
  );
}

import { useRef, useState } from 'preact/hooks';
import { Question } from './Question';

interface Props {
  start: string;
  stop?: string;
  running: boolean;
  /** While the form lacks something that it needs. */
  disabled?: boolean;
  /** What starting again would throw away, if that is worth a question. */
  atStake?: string;
  onStop: () => void;
}

/** One button that submits the form around it, and one that stops what that began. */
export function RunButtons({ start, stop = 'Cancel', running, disabled, atStake, onStop }: Props) {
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
          if (!running || !atStake) return;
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
          // This button is about to be disabled, which would drop the keyboard's place.
          startButton.current?.focus();
        }}
      >
        {stop}
      </button>
      {isAsking && (
        <Question
          title="Start again?"
          yes="Yes, start again"
          no="No, leave it"
          onYes={() => startButton.current?.form?.requestSubmit()}
          onClose={() => setAsking(false)}
        >
          {running
            ? `The ${atStake} under way would be thrown away.`
            : `The ${atStake} has now ended, so nothing would be lost.`}
        </Question>
      )}
    </>
  );
}

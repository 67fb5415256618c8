import { useRef } from 'preact/hooks';

interface Props {
  start: string;
  stop?: string;
  running: boolean;
  onStop: () => void;
}

/** One button that submits the form around it, and one that stops what that began. */
export function RunButtons({ start, stop = 'Cancel', running, onStop }: Props) {
  const startButton = useRef<HTMLButtonElement>(null);
  return (
    <>
      <button ref={startButton} type="submit" class="primary">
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
    </>
  );
}

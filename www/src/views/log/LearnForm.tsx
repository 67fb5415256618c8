import { useLayoutEffect, useState } from 'preact/hooks';
import { RunButtons } from '../../components/RunButtons';
import type { LearnRequest } from './useLearning';

interface Props {
  request: LearnRequest;
  /** The options that the finished run used, with whatever the package chose. */
  used: string | undefined;
  running: boolean;
  onLearn: (request: LearnRequest) => void;
  onCancel: () => void;
}

export function LearnForm({ request, used, running, onLearn, onCancel }: Props) {
  // A run that ends must not wipe out what is being typed.
  const [typed, setTyped] = useState<string>();
  const [skipBad, setSkipBad] = useState(request.skipBad);
  useLayoutEffect(() => {
    setTyped(undefined);
    setSkipBad(request.skipBad);
  }, [request]);

  return (
    <form
      class="run-form"
      onSubmit={(event) => {
        event.preventDefault();
        onLearn({ ...request, options: typed?.trim() ?? request.options, skipBad });
      }}
    >
      <div class="field">
        <label for="options">Vowpal Wabbit options</label>
        <textarea
          id="options"
          rows={2}
          class="code"
          placeholder="Automatic"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          aria-describedby="options-help"
          value={typed ?? (request.options || (used ?? ''))}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => {
            // The options are one line, however it wraps.
            if (event.key !== 'Enter' || event.isComposing) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        <small id="options-help">
          Try adding <code>-l 0.1</code> to learn more slowly. Typed options follow Vowpal Wabbit's
          own arithmetic. Leave it empty to let the log decide.
        </small>
      </div>
      <div class="controls">
        <label class="check grow">
          <input
            type="checkbox"
            checked={skipBad}
            onChange={(event) => setSkipBad(event.currentTarget.checked)}
          />
          Skip events that cannot be read
        </label>
        <RunButtons start="Learn again" running={running} onStop={onCancel} />
      </div>
    </form>
  );
}

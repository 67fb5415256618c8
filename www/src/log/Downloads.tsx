import { useState } from 'preact/hooks';
import { download } from '../shared/download';
import { ErrorNotice } from '../shared/Notices';
import type { Learner } from './Log';

export function Downloads({ learner, logName }: { learner: Learner; logName: string }) {
  const [error, setError] = useState<unknown>();
  const stem = logName.replace(/(\.\w+)?(\.gz)?$/, '');

  function save(name: string, bytes: () => Uint8Array) {
    try {
      download(name, bytes());
      setError(undefined);
    } catch (thrown) {
      setError(thrown);
    }
  }

  return (
    <>
      <div class="controls download">
        <button type="button" onClick={() => save(`${stem}.sherwood`, () => learner.save())}>
          Download for Sherwood
        </button>
        <button type="button" onClick={() => save(`${stem}.model`, () => learner.save('vw'))}>
          Download for Vowpal Wabbit
        </button>
      </div>
      {error !== undefined && <ErrorNotice title="Could not save the model" error={error} />}
    </>
  );
}

import { useState } from 'preact/hooks';
import type { ActionName } from 'sherwood-ml';
import { engine } from '../engine';
import { plural } from '../shared/format';
import { ErrorNotice } from '../shared/Notices';
import { useAnswer } from '../shared/useAnswer';
import type { LogItem } from '../workspace/items';
import { SearchForm } from './SearchForm';
import type { Search } from './useSearch';

/** A log already says which action was taken, with what chance, and at what cost. */
export function LogDesignForm({ item, search }: { item: LogItem; search: Search }) {
  const [today, setToday] = useState<ActionName>();
  const [skipBad, setSkipBad] = useState(false);
  const facts = useAnswer(
    async (signal) => {
      const log = await (await engine).readLog(item.file, { skipBad, signal });
      log.dispose();
      return { rows: log.rows, actions: log.actions };
    },
    [item.id, skipBad],
  );
  const { rows = 0, actions } = facts.value ?? {};
  const among = actions ? plural(actions.length, 'action') : 'actions that vary';

  return (
    <SearchForm
      search={search}
      actions={actions ?? []}
      today={today}
      onToday={setToday}
      source={() => ({ log: { skipBad } })}
    >
      {facts.failed ? (
        <ErrorNotice title="Could not read the log's decisions" error={facts.error} />
      ) : (
        <p class="muted">
          {facts.value ? `${plural(rows, 'decision')}, among ${among}.` : 'Reading the decisions…'}
        </p>
      )}
      {(facts.failed || skipBad) && (
        <label class="check">
          <input
            type="checkbox"
            checked={skipBad}
            onChange={(event) => setSkipBad(event.currentTarget.checked)}
          />
          Skip events that cannot be read
        </label>
      )}
    </SearchForm>
  );
}

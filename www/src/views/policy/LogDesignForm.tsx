import { useState } from 'preact/hooks';
import { ErrorNotice } from '../../components/Notices';
import { useAsync } from '../../hooks/useAsync';
import { plural } from '../../shared/format';
import { engine } from '../../workspace/engine';
import type { LogItem } from '../../workspace/items';
import { store } from '../../workspace/store';
import { storedFields } from '../../workspace/storedFields';
import { asksAboutOutcomes, OutcomeQuestion } from './OutcomeQuestion';
import { SearchForm } from './SearchForm';
import { UsersField, UsersNote } from './UsersField';
import type { Search } from './useSearch';

/** A log already says which action was taken, with what chance, and at what cost. */
export function LogDesignForm({ item, search }: { item: LogItem; search: Search }) {
  const { today, skipBad = false, group, missingOutcome } = item;
  const change = (changes: Partial<LogItem>) => store.change(item, changes);
  // A log omits its users from its columns, so the first reading gives the names on offer.
  const [names, setNames] = useState<readonly string[]>([]);
  const facts = useAsync(
    async (signal) => {
      const log = await (await engine).readLog(item.file, {
        skipBad,
        missingOutcome,
        group,
        signal,
      });
      log.dispose();
      const own = [log.group ?? [], log.columns.map(({ name }) => name)].flat();
      setNames((known) => (known.length > 0 ? known : own));
      return { rows: log.rows, actions: log.actions, group: log.group, groups: log.groups };
    },
    [item.id, skipBad, missingOutcome, group],
  );
  const { rows = 0, actions } = facts.value ?? {};
  const isUnreadable = facts.failed && !asksAboutOutcomes(facts.error);
  const among = actions ? plural(actions.length, 'action') : 'actions that vary';

  return (
    <SearchForm
      search={search}
      fields={storedFields(item)}
      actions={actions ?? []}
      isReady={facts.value !== undefined}
      today={today}
      onToday={(today) => change({ today })}
      source={{ log: { skipBad, missingOutcome, group } }}
    >
      <OutcomeQuestion
        value={missingOutcome}
        error={facts.error}
        onChoose={(missingOutcome) => change({ missingOutcome })}
      />
      {facts.failed ? (
        isUnreadable && (
          <ErrorNotice title="Could not read the log's decisions" error={facts.error} />
        )
      ) : (
        <p class="muted">
          {facts.value ? `${plural(rows, 'decision')}, among ${among}.` : 'Reading the decisions…'}
        </p>
      )}
      <div class="controls">
        <UsersField group={group} names={names} onChoose={(group) => change({ group })} />
      </div>
      {facts.value && <UsersNote group={group} users={facts.value} />}
      {(isUnreadable || skipBad) && (
        <label class="check">
          <input
            type="checkbox"
            checked={skipBad}
            onChange={(event) => change({ skipBad: event.currentTarget.checked })}
          />
          Skip events that cannot be read
        </label>
      )}
    </SearchForm>
  );
}

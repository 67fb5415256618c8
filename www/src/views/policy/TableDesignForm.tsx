import type { Measure, Table } from 'sherwood-ml';
import { Choice, Field, type Option } from '../../components/Fields';
import { ErrorNotice } from '../../components/Notices';
import { useAsync } from '../../hooks/useAsync';
import { plural } from '../../shared/format';
import { engine } from '../../workspace/engine';
import type { TableItem } from '../../workspace/items';
import type { Design } from '../../workspace/notes';
import { store } from '../../workspace/store';
import { storedFields } from '../../workspace/storedFields';
import { NO_DESIGN, rolesOf } from './design';
import { asksAboutOutcomes, OutcomeQuestion } from './OutcomeQuestion';
import { ActionFields, MAX_ACTION_FIELDS, readByAction, SearchForm } from './SearchForm';
import { UsersField, UsersNote } from './UsersField';
import type { Search } from './useSearch';

/** Wide enough to accept three shares of 33%. */
const SHARES_TOLERANCE = 0.011;

const CHANCES: readonly Option[] = [
  ['uniform', 'At random, with equal chances'],
  ['shares', 'At random, in set shares'],
  ['column', 'With the chance in a column'],
  ['estimate', 'Not known: estimate the chances'],
];

const MEASURES: readonly Option[] = [
  ['reward', 'More: it is a reward'],
  ['cost', 'Less: it is a cost'],
];

/** Which columns make a table a record of decisions. */
export function TableDesignForm(props: { item: TableItem; table: Table; search: Search }) {
  const { item, table, search } = props;
  const design = item.design ?? NO_DESIGN;
  const { action, outcome, measure, chance, chanceColumn, group, missingOutcome } = design;
  const missingAction = design.missingAction?.trim() || undefined;
  const change = (changes: Partial<Design>) =>
    store.change(item, { design: { ...design, ...changes } });
  const names = table.columns.map(({ name }) => name);

  const listed = useAsync(
    async (signal) => {
      if (!action || !outcome) return [];
      // Only the actions' names are wanted, and no design changes those.
      const trial = {
        action,
        reward: outcome,
        probability: 'uniform',
        missingOutcome,
        missingAction,
        group: false as const,
        signal,
      };
      const log = await (await engine).logFromTable(table, trial);
      log.dispose();
      return log.actions;
    },
    [table, action, outcome, missingOutcome, missingAction],
  );
  const actions = listed.value ?? [];

  const roles = rolesOf(design);
  const ignore = item.leftOut.filter((name) => names.includes(name) && !roles.has(name));
  const stated = chance === 'column' ? chanceColumn : chance;

  const users = useAsync(
    async (signal) => {
      if (!action || !outcome || !stated) return undefined;
      // Users are found in the same way under any set shares.
      const probability = chance === 'shares' ? 'uniform' : stated;
      const trial = {
        action,
        reward: outcome,
        probability,
        missingOutcome,
        missingAction,
        ignore,
        group,
        signal,
      };
      const log = await (await engine).logFromTable(table, trial);
      log.dispose();
      return { rows: log.rows, group: log.group, groups: log.groups };
    },
    [
      table,
      action,
      outcome,
      chance,
      stated,
      missingOutcome,
      missingAction,
      group,
      JSON.stringify(ignore),
    ],
  );
  const failure = [listed, users].find(({ failed }) => failed);

  const fields = storedFields(item);
  const shares = readByAction(fields, 'share', actions, 100);
  const total = Object.values(shares).reduce((sum, share) => sum + share, 0);
  const isFilled = actions.length > 0 && Object.keys(shares).length === actions.length;
  const missesTotal = chance === 'shares' && isFilled && Math.abs(total - 1) > SHARES_TOLERANCE;
  const probability = chance === 'shares' ? shares : stated;
  const source = {
    table: {
      action,
      [measure]: outcome,
      probability,
      missingOutcome,
      missingAction,
      ignore,
      group,
    },
  };
  const unassigned = table.columns.find(({ name }) => name === action)?.missing ?? 0;

  const column = (label: string, key: 'action' | 'outcome' | 'chanceColumn') => (
    <Choice
      label={label}
      prompt="Choose a column"
      value={design[key]}
      options={names}
      onChoose={(name) =>
        change({
          [key]: name,
          ...(key === 'action' && { today: undefined, missingAction: undefined }),
          ...(key === 'outcome' && { missingOutcome: undefined }),
        })
      }
    />
  );

  return (
    <SearchForm
      {...{ search, fields, actions, source }}
      isReady={listed.value !== undefined && !missesTotal}
      today={design.today}
      onToday={(today) => change({ today })}
    >
      <div class="fields design">
        {column('Action: what each row got', 'action')}
        {column('Outcome: what came of it', 'outcome')}
        <Choice
          label="Which is better"
          value={measure}
          options={MEASURES}
          onChoose={(chosen) => change({ measure: chosen as Measure })}
        />
        <Choice
          label="How rows got their action"
          prompt="Choose how"
          value={chance}
          options={CHANCES}
          onChoose={(chosen) => change({ chance: chosen as Design['chance'] })}
        />
        {chance === 'column' && column('Chance of the action it got', 'chanceColumn')}
        {chance === 'shares' && (
          <ActionFields
            name="share"
            label="Share (%) of"
            placeholder=""
            limits={{ min: 0, max: 100, step: 'any', required: true }}
            fields={fields}
            actions={actions.slice(0, MAX_ACTION_FIELDS)}
          />
        )}
        <UsersField
          group={group}
          names={names.filter((name) => name === group || !roles.has(name))}
          onChoose={(chosen) => change({ group: chosen })}
        />
      </div>
      {missesTotal && (
        <p class="notice error" role="alert">
          The shares add up to {Number((total * 100).toPrecision(9))}%. Change them to make 100%.
        </p>
      )}
      {unassigned > 0 && (
        <div class="notice controls">
          <p class="grow">
            “{action}” is empty in {plural(unassigned, 'row')},{' '}
            {missingAction
              ? `which count as “${missingAction}”.`
              : 'which will be left out. If those are the control group, name it.'}
          </p>
          <Field label="Name of the empty action">
            {(attributes) => (
              <input
                {...attributes}
                type="text"
                placeholder="Such as control"
                value={design.missingAction ?? ''}
                onInput={(event) => change({ missingAction: event.currentTarget.value })}
              />
            )}
          </Field>
        </div>
      )}
      <OutcomeQuestion
        value={missingOutcome}
        error={failure?.error}
        onChoose={(chosen) => change({ missingOutcome: chosen })}
      />
      {failure
        ? !asksAboutOutcomes(failure.error) && (
            <ErrorNotice title="These columns do not make a log" error={failure.error} />
          )
        : action && outcome && stated && <UsersNote group={group} users={users.value} />}
    </SearchForm>
  );
}

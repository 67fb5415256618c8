import type { ComponentChildren } from 'preact';
import type { ActionName } from 'sherwood-ml';
import {
  Choice,
  Collapsible,
  type Fields,
  NumberField,
  type NumberSpec,
} from '../../components/Fields';
import { RunButtons } from '../../components/RunButtons';
import type { SearchRequest } from '../../workspace/notes';
import type { Search } from './useSearch';

/** With more actions than this, a field for each would be too many to fill in. */
export const MAX_ACTION_FIELDS = 40;

interface Props {
  search: Search;
  fields: Fields;
  actions: readonly ActionName[];
  today: ActionName | undefined;
  onToday: (action: ActionName | undefined) => void;
  /** How the data becomes a log. */
  source: Omit<SearchRequest, 'options'>;
  /** Until the actions are known, a search would go without their costs. */
  isReady: boolean;
  children: ComponentChildren;
}

/** What a search of a table and of a log both ask for. */
export function SearchForm(props: Props) {
  const { search, fields, actions, today, onToday, source, isReady, children } = props;
  // Today's action holds even while the list is still being read.
  const offered = today === undefined || actions.includes(today) ? actions : [today, ...actions];
  const place = today === undefined ? -1 : offered.indexOf(today);
  const depth = fields.text('policyDepth');
  const costs = readByAction(fields, 'cost', actions);

  function submit() {
    const options = {
      baseline: today === undefined ? ('logged' as const) : { action: today },
      maxDepth: depth ? Number(depth) : undefined,
      actionCosts: Object.keys(costs).length > 0 ? costs : undefined,
    };
    search.find({ ...source, options });
  }

  return (
    <form
      class="run-form"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      {children}
      <div class="controls">
        <Choice
          label="What is done today"
          value={String(place)}
          options={[
            ['-1', 'What the log did'],
            ...offered.map((action, at) => [String(at), `Everyone gets ${action}`] as const),
          ]}
          onChoose={(at) => onToday(offered[Number(at)])}
        />
        <RunButtons
          start="Find a policy"
          workName="search"
          disabled={!isReady}
          running={search.state.status === 'running'}
          onStop={search.cancel}
        />
      </div>
      <Collapsible title="Settings" isFilled={depth !== '' || Object.keys(costs).length > 0}>
        <NumberField
          name="policyDepth"
          fields={fields}
          label="Deepest tree"
          help="The most questions that the policy may ask."
          limits={{ min: 0, max: 6, step: 1 }}
        />
        {actions.length <= MAX_ACTION_FIELDS && (
          <ActionFields
            name="cost"
            label="Cost of"
            placeholder="0"
            help="In the outcome's units."
            limits={{ step: 'any' }}
            actions={actions}
            fields={fields}
          />
        )}
      </Collapsible>
    </form>
  );
}

/** A number for each action. */
export function ActionFields({
  actions,
  ...spec
}: NumberSpec & { fields: Fields; actions: readonly ActionName[] }) {
  return (
    <>
      {actions.map((action) => (
        <NumberField
          key={action}
          {...spec}
          name={`${spec.name} ${action}`}
          label={`${spec.label} ${action}`}
        />
      ))}
    </>
  );
}

/** The numbers in the fields of `ActionFields` that were filled in. */
export function readByAction(
  fields: Fields,
  name: string,
  actions: readonly ActionName[],
  unit = 1,
) {
  return Object.fromEntries(
    actions.flatMap((action) => {
      const text = fields.text(`${name} ${action}`);
      return text ? [[action, Number(text) / unit] as const] : [];
    }),
  );
}

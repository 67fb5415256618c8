import type { Log } from 'sherwood-ml';
import { Choice } from '../../components/Fields';
import { formatCount, plural } from '../../shared/format';

/** The `group` of a log: a name, `false` for none, or `undefined` to have it found. */
type Group = string | false | undefined;

/** What a log says of its users. */
type Users = Pick<Log, 'rows' | 'group' | 'groups'>;

/** A prefix for column names, so that a column called "off" differs from that option. */
const NAMED = '=';

interface Props {
  group: Group;
  names: readonly string[];
  onChoose: (group: Group) => void;
}

export function UsersField({ group, names, onChoose }: Props) {
  const offered = typeof group === 'string' && !names.includes(group) ? [group, ...names] : names;
  return (
    <Choice
      label="Who each row is about"
      value={group === undefined ? 'find' : group === false ? 'off' : NAMED + group}
      options={[
        ['find', 'Look for repeat users'],
        ['off', 'Every row is a different user'],
        ...offered.map((name) => [NAMED + name, `The user in “${name}”`] as const),
      ]}
      onChoose={(value) =>
        onChoose(value.startsWith(NAMED) ? value.slice(1) : value === 'off' ? false : undefined)
      }
    />
  );
}

/** Whether users or rows are counted, and why. */
export function UsersNote({ group, users }: { group: Group; users: Users | undefined }) {
  return (
    <p class="muted users" aria-live="polite">
      {users ? describeUsers(group, users) : 'Counting users…'}
    </p>
  );
}

function describeUsers(asked: Group, { rows, group, groups = rows }: Users): string {
  if (group === undefined) {
    return `${asked === false ? 'Every' : 'No repeat users were found, so every'} row counts as a different user.`;
  }
  const names = asked === undefined ? 'was found to name' : 'names';
  return `“${group}” ${names} ${plural(groups, 'user')} in ${formatCount(rows)} rows. Intervals and verdicts count users, and the policy does not use that column.`;
}

import { useMemo } from 'preact/hooks';
import type { ColumnInfo } from 'sherwood-ml';
import { Choice, type Option } from '../../components/Fields';
import { type Aim, columnRoles } from '../../shared/aim';
import type { SplitSettings } from '../../workspace/notes';

type Setting = SplitSettings['group'];

/** A mark before each name keeps a column called `none` apart from the choice of none. */
const toValue = (setting: Setting) =>
  setting === undefined ? 'found' : setting === false ? 'none' : `=${setting}`;
const toSetting = (value: string): Setting =>
  value === 'found' ? undefined : value !== 'none' && value.slice(1);

function optionsFor(columns: readonly ColumnInfo[]): Option[] {
  const named = columns.map(({ name }): Option => [toValue(name), name]);
  return [[toValue(undefined), 'Automatic'], [toValue(false), 'None'], ...named];
}

function canBeTime({ type }: ColumnInfo): boolean {
  return type === 'number' || type === 'date';
}

interface Props {
  columns: readonly ColumnInfo[];
  aim: Aim;
  split: SplitSettings;
  onChange: (split: SplitSettings) => void;
}

/** Which rows may be on opposite sides when the model is scored. */
export function SplitFields({ columns, aim, split: { group, time }, onChange }: Props) {
  const taken = [...columnRoles(aim).keys()];
  const [groups, times] = useMemo(() => {
    const others = columns.filter(({ name }) => !taken.includes(name));
    return [optionsFor(others), optionsFor(others.filter(canBeTime))];
  }, [columns, JSON.stringify(taken)]);
  return (
    <>
      {/* In ranking the groups are the queries. */}
      {aim.task !== 'ranking' && (
        <Choice
          label="Groups"
          help="Such as customers, to score on new ones. Automatic looks for them."
          value={toValue(group)}
          options={groups}
          onChoose={(value) => onChange({ group: toSetting(value), time })}
        />
      )}
      <Choice
        label="Time"
        help="Such as a date, to score on later rows. Automatic looks for one."
        value={toValue(time)}
        options={times}
        onChoose={(value) => onChange({ group, time: toSetting(value) })}
      />
    </>
  );
}

/** Forgets a column that has since been given a role, or changed its name or type. */
export function splitFor(columns: readonly ColumnInfo[], aim: Aim, split: SplitSettings) {
  const roles = columnRoles(aim);
  const check = (setting: Setting, suits: (column: ColumnInfo) => boolean) =>
    setting === false ||
    columns.some((it) => it.name === setting && !roles.has(it.name) && suits(it))
      ? setting
      : undefined;
  return { group: check(split.group, () => true), time: check(split.time, canBeTime) };
}

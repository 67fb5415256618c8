import { useState } from 'preact/hooks';
import type { Table } from 'sherwood-ml';
import { Field } from '../../components/Fields';
import { ErrorNotice } from '../../components/Notices';
import { Section } from '../../components/Section';
import { formatCount, plural } from '../../shared/format';
import type { Shape } from '../../workspace/items';
import { unfilteredRows } from '../../workspace/readings';
import type { Rereading } from './useRereading';

/** As a formula names it. */
function spell(name: string): string {
  return /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name) && !/^(and|or|not)$/i.test(name)
    ? name
    : `[${name.replaceAll(']', ']]')}]`;
}

/** Adds columns from formulas, and filters rows. */
export function ShapeForm({ table, rereading }: { table: Table; rereading: Rereading }) {
  const { state, read, isShaping, reshape } = rereading;
  const { add = [], filter } = read.shape ?? {};
  const [typed, setTyped] = useState({ name: '', formula: '', filter: filter ?? '' });
  const [first = 'a', second = 'b'] = table.columns
    .filter(({ type }) => type === 'number')
    .map(({ name }) => spell(name));
  const change = (changes: Shape) => reshape({ add, filter, ...changes });
  const isTaken = table.columns.some(({ name }) => name === typed.name.trim());

  const field = (key: keyof typeof typed, label: string, placeholder: string) => (
    <Field label={label} className={key === 'name' ? undefined : 'formula'}>
      {(attributes) => (
        <input
          {...attributes}
          type="text"
          required={key !== 'filter'}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          placeholder={placeholder}
          value={typed[key]}
          ref={(input) =>
            input?.setCustomValidity(
              key === 'name' && isTaken ? 'Another column has this name.' : '',
            )
          }
          onInput={({ currentTarget: { value } }) => setTyped((it) => ({ ...it, [key]: value }))}
        />
      )}
    </Field>
  );

  async function addColumn(event: Event) {
    event.preventDefault();
    const isAdded = await change({ add: [...add, [typed.name.trim(), typed.formula.trim()]] });
    if (isAdded) setTyped((it) => ({ ...it, name: '', formula: '' }));
  }

  function applyFilter(event: Event) {
    event.preventDefault();
    change({ filter: typed.filter.trim() || undefined });
  }

  return (
    <Section
      title="Shape the data"
      note="A model remembers the formulas of its columns, so a file to score needs only the columns that they use."
    >
      <div class="stack shape">
        {add.length > 0 && (
          <ul aria-label="Formulas">
            {add.map(([name, formula]) => (
              <li key={name}>
                <span>
                  <strong>{name}</strong> = <code>{formula}</code>
                </span>
                <button
                  type="button"
                  aria-label={`Remove ${name}`}
                  onClick={() => change({ add: add.filter(([other]) => other !== name) })}
                >
                  Remove
                </button>
              </li>
            ))}
          </ul>
        )}
        <form class="controls" onSubmit={addColumn}>
          {field('name', 'New column', 'Its name')}
          {field('formula', 'Formula', `Such as ${first} / ${second}`)}
          <button type="submit">Add the column</button>
        </form>
        <form class="controls" onSubmit={applyFilter}>
          {field(
            'filter',
            'Keep only rows where',
            `Such as ${first} > 0 and not missing(${second})`,
          )}
          <button type="submit">Filter</button>
        </form>
        {isShaping && state.status === 'failed' && (
          <ErrorNotice title="The table stays as it was" error={state.error} />
        )}
        <p role="status" class="muted filtered">
          {filter && state.status !== 'running'
            ? `The filter keeps ${formatCount(table.rows)} of ${plural(unfilteredRows.get(table) ?? table.rows, 'row')}. Empty it to get all back.`
            : null}
        </p>
        <details>
          <summary>What a formula can have</summary>
          <p class="muted">
            Numbers and columns with <code>+ - * / ^</code>, and a name with spaces in brackets:{' '}
            <code>[unit price] * count</code>. Comparisons give 1 or 0, and join with{' '}
            <code>and</code>, <code>or</code> and <code>not</code>:{' '}
            <code>age &gt;= 18 and plan != "free"</code>. One date less another gives days, and a
            date is typed as <code>"2024-01-31"</code>. The functions are{' '}
            <code>if(test, a, b)</code>, <code>missing(a)</code>, <code>fill(a, b)</code>,{' '}
            <code>min</code>, <code>max</code>, <code>abs</code>, <code>round</code>,{' '}
            <code>floor</code>, <code>sqrt</code>, <code>ln</code>, <code>month</code>,{' '}
            <code>day</code>, <code>weekday</code> and <code>hour</code>.
          </p>
        </details>
      </div>
    </Section>
  );
}

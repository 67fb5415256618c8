import { useMemo } from 'preact/hooks';
import type { Table } from 'sherwood-ml';
import { Heading } from '../../components/Heading';
import { ModeSwitch } from '../../components/ModeSwitch';
import { Waiting } from '../../components/Notices';
import { columnRoles } from '../../shared/aim';
import { plural } from '../../shared/format';
import type { Item, Run, TableItem } from '../../workspace/items';
import { store } from '../../workspace/store';
import { useMode } from '../../workspace/useMode';
import { useTable } from '../../workspace/useOpened';
import { ColumnsView } from '../data/ColumnsView';
import { ReadProblem } from '../data/ReadProblem';
import { RereadingStatus } from '../data/RereadingStatus';
import { useRereading } from '../data/useRereading';
import { NO_DESIGN, rolesOf } from '../policy/design';
import { SearchView } from '../policy/SearchView';
import { TableDesignForm } from '../policy/TableDesignForm';
import { useSearch } from '../policy/useSearch';
import { aimOf, optionsOf, questionOf } from '../train/question';
import { TrainView } from '../train/TrainView';
import { useTraining } from '../train/useTraining';
import { defaultTarget } from './defaultTarget';

interface Props {
  item: TableItem;
  /** The table itself, or the model or policy of it that was asked for. */
  picked: Item;
}

export function TableView({ item, picked }: Props) {
  const opened = useTable(item);
  // A later release may ask about a stored file that an earlier one read by a guess.
  if (opened.failed && item.savedAs === undefined) {
    return (
      <ReadProblem
        title={`Could not read ${item.name}`}
        error={opened.error}
        file={item.file}
        read={item.read}
        onRead={(read) => store.change(item, { read })}
      />
    );
  }
  if (!opened.value) return <Waiting answer={opened} doing={`Reading ${item.name}`} />;
  return <OpenTable item={item} picked={picked} table={opened.value} />;
}

/** It holds both kinds of work, so that switching between them stops neither. */
function OpenTable({ item, picked, table }: Props & { table: Table }) {
  const [mode, setMode] = useMode(item, picked, item.design ? 'decide' : 'learn');
  const rereading = useRereading(item);
  const training = useTraining(item, picked, rereading.settled);
  const search = useSearch(item, picked, rereading.settled);

  // Reading the file another way can rename its columns.
  const target = useMemo(
    () => table.columns.find(({ name }) => name === item.target)?.name ?? defaultTarget(table),
    [table, item.target],
  );
  const question = questionOf(item, table);
  const aim = question ? aimOf(optionsOf(question)) : { target };
  const roles = mode === 'learn' ? columnRoles(aim) : rolesOf(item.design ?? NO_DESIGN);
  const runWarnings =
    mode === 'learn' ? training.run?.run?.warnings : search.policy?.finding.warnings;
  const identifiers = mode === 'learn' ? identifiersOf(training.run?.run) : [];
  const data = (
    <ColumnsView
      {...{ item, table, rereading, roles, runWarnings, identifiers }}
      readsText={mode === 'learn'}
    />
  );
  const heading = (
    <>
      <Heading
        name={item.name}
        facts={`${plural(table.rows, 'row')}, ${plural(table.columns.length, 'column')}`}
      >
        <ModeSwitch learn="Predict a column" mode={mode} onMode={setMode} />
      </Heading>
      <RereadingStatus item={item} rereading={rereading} />
    </>
  );

  if (mode === 'learn')
    return <TrainView {...{ item, table, target, question, training, heading, data }} />;
  return (
    <SearchView search={search} heading={heading} data={data}>
      <TableDesignForm item={item} table={table} search={search} />
    </SearchView>
  );
}

function identifiersOf(run: Run | undefined): string[] {
  // An earlier release gave the same warning, but learned from the column.
  if (!run?.version) return [];
  const isLeftOut = (code: string) =>
    code === 'identifier-column' ||
    code === 'formula-column' ||
    (code === 'text-column' && run.version === 3);
  return run.warnings.flatMap(({ code, column }) => (isLeftOut(code) && column) || []);
}

import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import icon from '../../icon.svg';
import { FileButton } from '../components/FileButton';
import { ErrorNotice } from '../components/Notices';
import { useAsync } from '../hooks/useAsync';
import { longJobs } from '../hooks/useLongJob';
import { useRoute } from '../hooks/useRoute';
import { OpeningStatus } from '../views/start/OpeningStatus';
import { StartView } from '../views/start/StartView';
import { useFileDrop } from '../views/start/useFileDrop';
import { useOpening } from '../views/start/useOpening';
import { engine } from '../workspace/engine';
import { useStore } from '../workspace/store';
import { BusyElsewhere } from './BusyElsewhere';

/** The frame, and the view that the address names: the start, the workspace, the simulator or an item. */
export function App() {
  const store = useStore();
  const route = useRoute();
  const opening = useOpening();
  const dragging = useFileDrop(opening.open);
  const started = useAsync(() => engine, []);
  const loaded = useAsync(() => import('./views'), []);
  const views = loaded.value;
  const failure = [started, loaded].find((it) => it.failed);

  const lastId = useRef(route);
  if (store.find(route)) lastId.current = route;
  const item = store.find(lastId.current);
  const subject = (item && store.find(item.sourceId)) ?? item;
  const isItem = item?.id === route;
  const isStart = !isItem && route !== 'workspace' && route !== 'simulator';

  // Views stay mounted behind others, so that leaving one neither stops its work nor loses its result.
  const hasSimulated = useRef(false);
  hasSimulated.current ||= route === 'simulator';
  const leftBusy = useRef(new Set<string>()).current;
  if (subject) leftBusy.delete(subject.id);
  for (const id of longJobs.values()) leftBusy.add(id);
  const mounted = store.items.filter((it) => it === subject || leftBusy.has(it.id));

  const link = (to: string, isCurrent: boolean, text: ComponentChildren) => (
    <a
      href={`#${to}`}
      class={to === item?.id ? 'open' : undefined}
      aria-current={isCurrent ? 'page' : undefined}
    >
      {text}
    </a>
  );

  return (
    <>
      <header class="masthead">
        <h1>
          <img src={icon} alt="" width="28" height="28" />
          Sherwood
        </h1>
        <nav aria-label="Sherwood">
          {link('start', isStart, 'Start')}
          {item && link(item.id, isItem, subject?.name)}
          {link('workspace', route === 'workspace', 'Workspace')}
          {link('simulator', route === 'simulator', 'Simulator')}
        </nav>
        <FileButton onFile={opening.open}>Open a file</FileButton>
      </header>
      <main data-dragging={dragging}>
        {failure && <ErrorNotice title="Sherwood could not start" error={failure.error} />}
        {store.problem && (
          <ErrorNotice title="Your work is not all kept in this browser" error={store.problem} />
        )}
        <OpeningStatus opening={opening} />
        {isStart && (route === '' || route === 'start' || store.restored) && (
          <StartView opening={opening} />
        )}
        {views && route === 'workspace' && <views.WorkspaceView onImport={opening.open} />}
        {views && hasSimulated.current && (
          <div class="stack" hidden={route !== 'simulator'}>
            <views.SimulatorPanel />
          </div>
        )}
        {isItem && subject && <BusyElsewhere shown={subject} />}
        {mounted.map((each) => (
          <div key={each.id} class="stack" hidden={!isItem || each !== subject}>
            {views && <views.ItemView subject={each} picked={(each === subject && item) || each} />}
          </div>
        ))}
      </main>
    </>
  );
}

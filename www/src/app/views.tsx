/** The views after the first. They load while it shows. */

import { useErrorBoundary } from 'preact/hooks';
import { ErrorNotice } from '../components/Notices';
import '../elements';
import { StandaloneLearnerView } from '../views/log/LearnerPanels';
import { LogView } from '../views/log/LogView';
import { StandaloneModelView } from '../views/model/StandaloneModelView';
import { StandalonePolicyView } from '../views/policy/FindingView';
import { TableView } from '../views/table/TableView';
import type { Item } from '../workspace/items';

export { SimulatorPanel } from '../views/simulator/SimulatorPanel';
export { WorkspaceView } from '../views/workspace/WorkspaceView';

/** A model or a policy is shown with the data that it came from, while that is there. */
export function ItemView({ subject, picked }: { subject: Item; picked: Item }) {
  const [error] = useErrorBoundary();
  if (error) return <ErrorNotice title={`Could not show ${subject.name}`} error={error} />;
  switch (subject.kind) {
    case 'table':
      return <TableView item={subject} picked={picked} />;
    case 'log':
      return <LogView item={subject} picked={picked} />;
    case 'model':
      return <StandaloneModelView item={subject} />;
    case 'learner':
      return <StandaloneLearnerView item={subject} />;
    case 'policy':
      return <StandalonePolicyView item={subject} />;
  }
}

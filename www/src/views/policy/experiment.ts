import { type Log, type PolicyControls, SherwoodError } from 'sherwood-ml';
import { engine } from '../../workspace/engine';
import type { Finding, SearchRequest } from '../../workspace/notes';

/** The package's limit. */
const MAX_ACTIONS = 100;

/** Each action's effect against today's, or else against the control, or else against the first. */
export async function analyse(
  log: Log,
  { options: { baseline, actionCosts } }: SearchRequest,
  controls: PolicyControls,
): Promise<Finding['experiment']> {
  const [ws, actions] = [await engine, log.actions ?? []];
  if (actions.length < 2 || actions.length > MAX_ACTIONS) return undefined;
  const today = typeof baseline === 'object' ? baseline : undefined;
  const options = { ...controls, actionCosts };
  const { model, ...report } = await ws
    .uplift(log, { ...options, baseline: today })
    .catch((error) => {
      const lacksControl =
        !today && error instanceof SherwoodError && error.code === 'bad-parameter';
      return lacksControl
        ? ws.uplift(log, { ...options, baseline: actions[0] })
        : Promise.reject(error);
    });
  const text = new TextDecoder().decode(model.save());
  model.dispose();
  return { ...report, model: text };
}

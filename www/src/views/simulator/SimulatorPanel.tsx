import { useState } from 'preact/hooks';
import { ErrorNotice } from '../../components/Notices';
import { useJob } from '../../hooks/useJob';
import { plural } from '../../shared/format';
import { Simulation, type SimulationSettings } from './Simulation';
import { SimulatorForm } from './SimulatorForm';
import { Standings } from './Standings';

export function SimulatorPanel() {
  const { state, start, cancel } = useJob<Simulation>();
  const [simulation, setSimulation] = useState<Simulation>();
  const running = state.status === 'running';

  function run(settings: SimulationSettings) {
    const next = new Simulation(settings);
    setSimulation(next);
    start((signal) => next.run(signal));
  }

  const visits = plural(simulation?.visits ?? 0, 'visit');
  return (
    <section class="panel" aria-labelledby="simulator-heading">
      <h2 id="simulator-heading">Bandit simulator</h2>
      <p class="muted">
        A simulated news site shows each visitor one topic, and learns only whether they click. Each
        kind of reader has a different favourite, and an explorer decides when to try something
        else.
      </p>
      <div class="simulator">
        <SimulatorForm running={running} onRun={run} onStop={cancel} />
        <div class="standings">
          {state.status === 'failed' && (
            <ErrorNotice title="Could not simulate" error={state.error} />
          )}
          {!simulation && (
            <p class="placeholder">
              Press Simulate, and see which explorer loses the fewest clicks.
            </p>
          )}
          {simulation && state.status !== 'failed' && (
            <>
              <Standings simulation={simulation} running={running} />
              <small>
                Regret is the clicks lost, on average, by not showing each reader their favourite. A
                flatter curve is losing fewer. Another seed may change the order.
              </small>
            </>
          )}
          <p role="status" class="muted">
            {running ? 'Simulating…' : null}
            {state.status === 'cancelled' ? `Stopped after ${visits}.` : null}
            {state.status === 'done' ? `Finished ${visits}.` : null}
          </p>
        </div>
      </div>
    </section>
  );
}

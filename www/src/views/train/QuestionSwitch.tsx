import { useRef } from 'preact/hooks';
import type { Table } from 'sherwood-ml';
import { useAsync } from '../../hooks/useAsync';
import { quoted, shorten } from '../../shared/format';
import type { Question } from '../../workspace/notes';
import { findOffers } from './offers';

const MAX_NAME = 30;

/** The last offers stay until the next have come, so that the form does not jump. */
export function useOffers(table: Table, target: string): readonly Question[] {
  const found = useAsync((signal) => findOffers(table, target, signal), [table, target]);
  const last = useRef<readonly Question[]>([]);
  last.current = found.failed ? [] : (found.value ?? last.current);
  return last.current;
}

interface Props {
  target: string;
  question: Question | undefined;
  offers: readonly Question[];
  onQuestion: (question: Question | undefined) => void;
}

/** Shown only where there is more than one thing to ask. */
export function QuestionSwitch({ target, question, offers, onQuestion }: Props) {
  const isAsked = (it: Question) => it.kind === question?.kind && it.partner === question.partner;
  const all = offers.map((it) => (question && isAsked(it) ? question : it));
  if (question && !all.includes(question)) all.push(question);
  if (all.length === 0) return null;
  return (
    <div class="controls questions">
      <fieldset class="switch" aria-label="Question">
        {[undefined, ...all].map((it, at) => (
          <button
            key={at}
            type="button"
            aria-pressed={it === question}
            onClick={() => onQuestion(it)}
          >
            {it ? describe(it) : `Predict ${mark(target)}`}
          </button>
        ))}
      </fieldset>
      {question && <small class="grow">{ADVICE[question.kind]}</small>}
    </div>
  );
}

const mark = (name: string) => quoted([shorten(name, MAX_NAME)]);

function describe({ kind, target, partner, positive }: Question): string {
  if (kind === 'ranking')
    return `Put the rows of each ${partner ? mark(partner) : 'query'} in order`;
  if (!target || !partner) return 'How long until an event';
  if (kind === 'bounds') return `How long, between ${mark(target)} and ${mark(partner)}`;
  return `How long until ${mark(partner)}${positive ? ` is ${mark(positive)}` : ''}`;
}

const LATER =
  'Under Data, untick what was not known at the start, such as a total that grows with time.';

const ADVICE: Record<Question['kind'], string> = {
  ranking: 'The model learns which rows of a query belong first, and is scored on new queries.',
  survival: `A row with no event yet counts as lasting at least its time. ${LATER}`,
  bounds: `An empty upper bound means no event yet. ${LATER}`,
};

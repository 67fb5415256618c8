import type { ColumnInfo, Table } from 'sherwood-ml';
import { Choice } from '../../components/Fields';
import { useAsync } from '../../hooks/useAsync';
import type { Question } from '../../workspace/notes';
import { isYesOrNo, listClasses } from './classes';

type Suits = (column: ColumnInfo) => boolean;
type Role = readonly [label: string, suits: Suits];

const isNumber: Suits = ({ type }) => type === 'number';
const isNumberOrLabel: Suits = ({ type }) => type === 'number' || type === 'category';

const ROLES: Record<Question['kind'], Record<'target' | 'partner', Role>> = {
  ranking: {
    target: ['Relevance: higher is first', isNumberOrLabel],
    partner: ['Query: the rows to compare', () => true],
  },
  survival: {
    target: ['Duration: how long it lasted', isNumber],
    partner: ['Event: whether it has come', isNumberOrLabel],
  },
  bounds: {
    target: ['Lower bound of the time', isNumber],
    partner: ['Upper bound of the time', isNumber],
  },
};

interface Props {
  table: Table;
  question: Question;
  onQuestion: (question: Question) => void;
}

/** The two columns of a question. They take the place of the target. */
export function QuestionFields({ table, question, onQuestion }: Props) {
  const choice = (role: 'target' | 'partner', other: string, forgotten = {}) => {
    const [[label, suits], value] = [ROLES[question.kind][role], question[role]];
    const offered = table.columns.filter(
      (it) => it.name === value || (it.name !== other && suits(it)),
    );
    return (
      <Choice
        label={label}
        prompt="Choose a column"
        value={value}
        options={offered.map(({ name }) => name)}
        onChoose={(name) => onQuestion({ ...question, ...forgotten, [role]: name })}
      />
    );
  };
  return (
    <>
      {choice('target', question.partner)}
      {choice('partner', question.target, { positive: undefined })}
      {question.kind === 'survival' && question.partner && (
        <EventValue {...{ table, question, onQuestion }} />
      )}
    </>
  );
}

/** Of values such as 1 and 2, the event is never guessed. */
function EventValue({ table, question, onQuestion }: Props) {
  const { partner, positive = '' } = question;
  const { value: classes = [] } = useAsync(
    (signal) => listClasses(table, partner, signal),
    [table, partner],
  );
  const isPlain = classes.every(isYesOrNo);
  const values = [...new Set([...classes, ...(positive ? [positive] : [])])];
  return (
    <Choice
      label="Value that means it came"
      value={positive}
      {...(isPlain
        ? { options: [['', 'Automatic: yes or 1'], ...values] }
        : { options: values, prompt: 'Choose a value' })}
      onChoose={(value) => onQuestion({ ...question, positive: value || undefined })}
    />
  );
}

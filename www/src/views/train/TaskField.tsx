import type { Table } from 'sherwood-ml';
import { Choice, type Fields } from '../../components/Fields';
import type { Question } from '../../workspace/notes';

const QUESTIONS: readonly (readonly [Question['kind'], string])[] = [
  ['survival', 'How long until an event'],
  ['bounds', 'How long, between two bounds'],
  ['ranking', 'Put rows in order'],
];

interface Props {
  table: Table;
  target: string;
  fields: Fields;
  question: Question | undefined;
  offers: readonly Question[];
  onQuestion: (question: Question | undefined) => void;
}

/** It has every kind of question, for tables whose columns' names suggest none. */
export function TaskField({ table, target, fields, question, offers, onQuestion }: Props) {
  function begin(kind: Question['kind']): Question {
    const isNumber = table.columns.find(({ name }) => name === target)?.type === 'number';
    const blank =
      isNumber || kind === 'ranking'
        ? { target, partner: '' }
        : { target: '', partner: kind === 'survival' ? target : '' };
    return offers.find((it) => it.kind === kind) ?? { kind, ...blank };
  }

  function choose(value: string) {
    const [kind] = QUESTIONS.find(([it]) => it === value) ?? [];
    onQuestion(kind && begin(kind));
    if (!kind) fields.set('task', value);
  }

  return (
    <>
      {!question && <input type="hidden" name="task" value={fields.text('task')} />}
      <Choice
        label="Task"
        help="Automatic takes text, or two values, as classes."
        value={question?.kind ?? fields.text('task')}
        options={[
          ['', 'Automatic'],
          ['regression', 'Predict a number'],
          ['classification', 'Predict a class'],
          ...QUESTIONS,
        ]}
        onChoose={choose}
      />
    </>
  );
}

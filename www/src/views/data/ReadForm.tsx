import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Choice, Collapsible, Field } from '../../components/Fields';
import { quoted } from '../../shared/format';
import type { ReadSettings } from '../../workspace/items';
import { MissingField, splitMissing } from './MissingField';

/** For each option of the reader, its label and then its values with their words. */
export const CHOICES = {
  delimiter: [
    'Separator',
    [',', 'Comma'],
    [';', 'Semicolon'],
    ['\t', 'Tab'],
    ['|', 'Bar'],
    [' ', 'Space'],
  ],
  header: ['First row', [true, 'Names the columns'], [false, 'Is data']],
  decimal: ['Decimal mark', ['.', 'Point: 1,234.5'], [',', 'Comma: 1.234,5']],
  dateOrder: [
    'Order of dates',
    ['dmy', 'Day first'],
    ['mdy', 'Month first'],
    ['ymd', 'Year first'],
  ],
  encoding: [
    'Encoding',
    ['windows-1252', 'Western (Windows)'],
    ['windows-1250', 'Central European'],
    ['windows-1251', 'Cyrillic'],
    ['macintosh', 'Western (Mac)'],
    ['shift_jis', 'Japanese'],
    ['gb18030', 'Chinese, simplified'],
    ['big5', 'Chinese, traditional'],
    ['euc-kr', 'Korean'],
    ['utf-16le', 'UTF-16'],
  ],
  orient: ['JSON’s outer keys', ['columns', 'Name the columns'], ['index', 'Name the rows']],
} as const;

/** For each option that is typed, its label, its placeholder and how its text becomes a value. */
const TYPED = {
  skipLines: ['Lines to skip', 'Automatic', Number],
  sheet: ['Name of the sheet', 'The first', String],
  key: ['JSON key of the table', 'Automatic', String],
} as const;

const isTyped = (name: string): name is keyof typeof TYPED => name in TYPED;

export type ReadOption = keyof typeof CHOICES | keyof typeof TYPED | 'missing';

export const READ_OPTIONS = [...Object.keys({ ...CHOICES, ...TYPED }), 'missing'] as ReadOption[];

/** Each setting that was given, in the form's words. */
export function describeReading(read: ReadSettings): string[] {
  const options = READ_OPTIONS.filter((name) => read[name] !== undefined).map((name) => {
    if (name === 'missing') {
      const { own, hasUsual } = splitMissing(read.missing);
      return `${hasUsual ? 'also' : 'only'} ${quoted(own) || 'empty cells'} missing`;
    }
    if (isTyped(name)) return `${TYPED[name][0]}: ${read[name]}`;
    const [label, ...choices] = CHOICES[name];
    return `${label}: ${choices.find(([to]) => to === read[name])?.[1] ?? read[name]}`;
  });
  const types = Object.entries(read.types ?? {}).map(([name, type]) => `${name} as ${type}`);
  const { add = [], filter } = read.shape ?? {};
  const formulas = add.map(([name, formula]) => `${name} = ${formula}`);
  return [...options, ...types, ...formulas, ...(filter ? [`only rows where ${filter}`] : [])];
}

interface Props {
  read: ReadSettings;
  /** These options are always shown, and the others are collapsed. */
  urgent?: readonly ReadOption[];
  onRead: (read: ReadSettings) => void;
  /** More buttons. */
  children?: ComponentChildren;
}

/** How to read a file, where detection is not enough. */
export function ReadForm({ read, urgent = [], onRead, children }: Props) {
  const [draft, setDraft] = useState<ReadSettings>({});
  const settings = { ...read, ...draft };
  const field = (name: ReadOption) => (
    <ReadField
      key={name}
      name={name}
      read={settings}
      onChange={(value) => setDraft({ ...draft, [name]: value })}
    />
  );
  const submit = <button type="submit">Read again</button>;

  return (
    <form
      class="stack read-form"
      onSubmit={(event) => {
        event.preventDefault();
        onRead(settings);
      }}
    >
      {children && (
        <div class="controls">
          {urgent.map(field)}
          {urgent.length > 0 && submit}
          {children}
        </div>
      )}
      <Collapsible title="Reading options">
        {READ_OPTIONS.filter((name) => !urgent.includes(name)).map(field)}
        {urgent.length === 0 && submit}
      </Collapsible>
    </form>
  );
}

function ReadField(props: { name: ReadOption; read: ReadSettings; onChange(to: unknown): void }) {
  const { name, read, onChange } = props;
  if (name === 'missing') return <MissingField missing={read.missing} onChange={onChange} />;
  if (isTyped(name)) {
    const [label, placeholder, parse] = TYPED[name];
    return (
      <Field label={label}>
        {(attributes) => (
          <input
            {...attributes}
            {...(parse === Number ? { type: 'number', min: 0 } : { type: 'text' })}
            placeholder={placeholder}
            value={String(read[name] ?? '')}
            onInput={({ currentTarget: { value } }) => onChange(value ? parse(value) : undefined)}
          />
        )}
      </Field>
    );
  }
  const [label, ...choices] = CHOICES[name];
  return (
    <Choice
      label={label}
      value={String(read[name] ?? '')}
      options={[['', 'Automatic'], ...choices.map(([to, text]) => [String(to), text] as const)]}
      onChoose={(chosen) => onChange(choices.find(([to]) => String(to) === chosen)?.[0])}
    />
  );
}

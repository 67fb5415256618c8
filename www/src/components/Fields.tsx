import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';

interface FieldProps {
  label: string;
  help?: string | undefined;
  className?: string | undefined;
  /** Draws the control, with the attributes that tie it to its label and its help. */
  children: (attributes: {
    id: string;
    'aria-describedby': string | undefined;
  }) => ComponentChildren;
}

export function Field({ label, help, className, children }: FieldProps) {
  const id = useId();
  return (
    <div class={className ? `field ${className}` : 'field'}>
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': help && `${id}-help` })}
      {help && <small id={`${id}-help`}>{help}</small>}
    </div>
  );
}

/** A value and its label, or one string for both. */
export type Option = string | readonly [value: string, text: string];

interface ChoiceProps {
  label: string;
  help?: string;
  value: string;
  options: readonly Option[];
  /** Shown while nothing is chosen, which a form then refuses. */
  prompt?: string;
  onChoose: (value: string) => void;
}

/** A sparse table can have a million columns, and those worth choosing are at its ends. */
const MAX_OPTIONS = 2000;

export function Choice({ label, help, value, options, prompt, onChoose }: ChoiceProps) {
  const ends = () => [...options.slice(0, MAX_OPTIONS / 2), ...options.slice(-MAX_OPTIONS / 2)];
  const listed = options.length > MAX_OPTIONS ? ends() : options;
  const isHidden = listed !== options && !listed.includes(value) && options.includes(value);
  return (
    <Field label={label} help={help}>
      {(attributes) => (
        <select
          {...attributes}
          required={prompt !== undefined}
          value={value}
          onChange={(event) => onChoose(event.currentTarget.value)}
        >
          {prompt && <option value="">{prompt}</option>}
          {(isHidden ? [value, ...listed] : listed).map((option) => {
            const [key, text] = typeof option === 'string' ? [option, option] : option;
            return (
              <option key={key} value={key}>
                {text}
              </option>
            );
          })}
        </select>
      )}
    </Field>
  );
}

export interface NumberSpec {
  readonly name: string;
  readonly label: string;
  readonly help?: string;
  readonly placeholder?: string;
  readonly limits: { min?: number; max?: number; step: number | 'any'; required?: boolean };
}

/** The text of a form's fields, by their names. */
export interface Fields {
  text(name: string): string;
  set(name: string, text: string): void;
}

/** A number that its form reads by name. */
export function NumberField(props: NumberSpec & { fields: Fields }) {
  const { name, label, help, limits, placeholder = 'Automatic', fields } = props;
  return (
    <Field label={label} help={help}>
      {(attributes) => (
        <input
          {...attributes}
          {...limits}
          name={name}
          type="number"
          placeholder={placeholder}
          value={fields.text(name)}
          onInput={(event) => fields.set(name, event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

interface CheckProps {
  /** Its name among `fields`. */
  name: string;
  fields: Fields;
  children: ComponentChildren;
}

export function CheckField({ name, fields, children }: CheckProps) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={fields.text(name) !== ''}
        onChange={(event) => fields.set(name, event.currentTarget.checked ? 'on' : '')}
      />
      {children}
    </label>
  );
}

interface CollapsibleProps {
  title: string;
  /** Whether any field is filled in, which must not go unseen. */
  isFilled?: boolean;
  children: ComponentChildren;
}

/** Fields that most people can leave alone. */
export function Collapsible({ title, isFilled, children }: CollapsibleProps) {
  const fold = useRef<HTMLDetailsElement>(null);
  const unfold = () => fold.current?.setAttribute('open', '');
  useLayoutEffect(() => {
    if (isFilled) unfold();
  }, [isFilled]);
  // The browser can only point at a wrong value that is in view.
  return (
    <details ref={fold} onInvalidCapture={unfold}>
      <summary>{title}</summary>
      <div class="fields">{children}</div>
    </details>
  );
}

import type { Model } from 'sherwood-ml';
import { Field, type Fields } from '../../components/Fields';
import { formatExact } from '../../shared/format';
import { nameTimeUnit } from '../../shared/outputs';
import { MAX_TIMES, readTimes } from '../../shared/times';

/** The times of a survival model's chances, in scored files, in exports and under Why. */
export function TimesField({ model, fields }: { model: Model; fields: Fields }) {
  const { times = [], followUp = 0 } = model;
  const inUse = times.map(formatExact).join(', ');
  const isSound = readTimes(model, fields.text('times')) !== undefined;
  return (
    <>
      <Field
        label="Times to give the chance of lasting beyond"
        help={`In ${nameTimeUnit(model)}, with commas between. The exports have them too.`}
      >
        {(attributes) => (
          <input
            {...attributes}
            type="text"
            placeholder={inUse}
            aria-invalid={!isSound}
            value={fields.text('times')}
            onInput={(event) => fields.set('times', event.currentTarget.value)}
          />
        )}
      </Field>
      {!isSound && (
        <p class="notice" role="status">
          Type up to {MAX_TIMES} numbers from 0 to {formatExact(followUp)}, as no row was followed
          for longer. Until then the times are {inUse}.
        </p>
      )}
    </>
  );
}

import { useLayoutEffect, useRef } from 'preact/hooks';
import { SherwoodError } from 'sherwood-ml';
import { ErrorNotice } from '../../components/Notices';
import { advises } from '../../shared/plainly';
import type { ReadSettings } from '../../workspace/items';
import { EncodingChoice } from './EncodingChoice';
import { READ_OPTIONS, ReadForm, type ReadOption } from './ReadForm';

interface Props {
  title: string;
  error: unknown;
  file: File;
  read: ReadSettings;
  onRead: (read: ReadSettings) => void;
  /** Absent where there is nothing to go back to. */
  onDismiss?: () => void;
}

/** Why a table could not be read, with the control that settles it. */
export function ReadProblem({ title, error, file, read, onRead, onDismiss }: Props) {
  const known = error instanceof SherwoodError ? error : undefined;
  const column = known && advises(known, 'types') ? known.column : undefined;
  // The control that caused it may be far below.
  const place = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void place.current?.scrollIntoView({ block: 'nearest' }), [error]);
  return (
    <div ref={place}>
      <ErrorNotice title={title} error={error}>
        {known && advises(known, 'encoding') && (
          <EncodingChoice file={file} onChoose={(encoding) => onRead({ ...read, encoding })} />
        )}
        <ReadForm read={read} urgent={known ? remedies(known) : []} onRead={onRead}>
          {column !== undefined && (
            <button
              type="button"
              onClick={() => onRead({ ...read, types: { ...read.types, [column]: 'category' } })}
            >
              Read “{column}” as categories
            </button>
          )}
          {read.shape && !onDismiss && (
            <button type="button" onClick={() => onRead({ ...read, shape: undefined })}>
              Drop the formulas and the filter
            </button>
          )}
          {onDismiss && (
            <button type="button" onClick={onDismiss}>
              Dismiss
            </button>
          )}
        </ReadForm>
      </ErrorNotice>
    </div>
  );
}

function remedies(error: SherwoodError): ReadOption[] {
  if (error.code === 'ragged-row') return ['delimiter', 'skipLines'];
  return READ_OPTIONS.filter((option) => advises(error, option));
}

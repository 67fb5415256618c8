import { Scroller } from '../../components/Scroller';
import { formatCount, shortenApart } from '../../shared/format';

/** With more classes than this, only the commonest get a row and a column. */
const MAX_CLASSES = 20;
const MAX_ROOMY = 6;

interface Props {
  label: string;
  classes: readonly string[];
  /** By true class, then by predicted class. */
  counts: readonly (readonly number[])[];
}

export function Confusion({ label, classes, counts }: Props) {
  const totals = counts.map((row) => row.reduce((sum, count) => sum + count, 0));
  const shown = shortenApart(classes, 24)
    .map((name, index) => ({ name, index, total: totals[index] ?? 0 }))
    .sort((a, b) => b.total - a.total)
    .slice(0, MAX_CLASSES)
    .sort((a, b) => a.index - b.index);

  return (
    <Scroller label={label} className={shown.length > MAX_ROOMY ? 'confusion many' : 'confusion'}>
      <table>
        {shown.length < classes.length && <caption>The {MAX_CLASSES} commonest classes</caption>}
        <thead>
          <tr>
            <td />
            {shown.map(({ name, index }) => (
              <th key={index} scope="col">
                <small>Predicted</small> {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((truth) => (
            <tr key={truth.index}>
              <th scope="row">
                <small>Actually</small> {truth.name}
              </th>
              {shown.map(({ index }) => {
                const count = counts[truth.index]?.[index] ?? 0;
                return (
                  <td
                    key={index}
                    class={index === truth.index ? 'right' : 'wrong'}
                    style={{ '--share': `${100 * Math.sqrt(count / (truth.total || 1))}%` }}
                  >
                    {formatCount(count)}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

import { formatSigned } from '../../shared/format';

interface Props {
  name: string;
  value: number;
  /** The size that fills the bar. */
  largest: number;
}

/** A feature and a signed amount, with a bar from the middle in the trees' two colours. */
export function TermRow({ name, value, largest }: Props) {
  const width = `${(50 * Math.abs(value)) / (largest || 1)}%`;
  return (
    <tr>
      <th scope="row" class="code">
        {/* A long name should break between its parts. */}
        {name.split(/(?<=\*)/).flatMap((part, index) => [part, <wbr key={index} />])}
      </th>
      <td>
        <span class="bar">
          <span class={value < 0 ? 'lowers' : 'raises'} style={{ width }} />
        </span>
        <span class="amount">{formatSigned(value)}</span>
      </td>
    </tr>
  );
}

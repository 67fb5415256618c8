import type { Fields } from '../components/Fields';
import type { LogItem, TableItem } from './items';
import { shelf } from './Shelf';

/** Fields whose text is kept with the data that they are about. */
export function fieldsOf(item: TableItem | LogItem): Fields {
  return {
    text: (name) => item.fields?.[name] ?? '',
    set(name, text) {
      const { fields } = (shelf.find(item.id) ?? item) as typeof item;
      shelf.change(item, { fields: { ...fields, [name]: text } });
    },
  };
}

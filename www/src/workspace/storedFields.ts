import type { Fields } from '../components/Fields';
import type { LogItem, TableItem } from './items';
import { store } from './store';

/** Form fields whose text is stored with the table or log. */
export function storedFields(item: TableItem | LogItem): Fields {
  return {
    text: (name) => item.fields?.[name] ?? '',
    set(name, text) {
      const { fields } = (store.find(item.id) ?? item) as typeof item;
      store.change(item, { fields: { ...fields, [name]: text } });
    },
  };
}

import type { Fields } from '../components/Fields';
import type { Item } from './items';
import { store } from './store';

/** Form fields whose text is stored with an item. */
export function storedFields(item: Item): Fields {
  return {
    text: (name) => item.fields?.[name] ?? '',
    set(name, text) {
      const { fields } = store.find(item.id) ?? item;
      store.change(item, { fields: { ...fields, [name]: text } });
    },
  };
}

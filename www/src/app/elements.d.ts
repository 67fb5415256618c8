import type { SherwoodImportance, SherwoodTree, SherwoodWaterfall } from '../elements';

type Properties<Element, Names extends keyof Element> = {
  [Name in Names]?: Element[Name] | undefined;
} & { key?: unknown; onchange?: (event: Event & { currentTarget: Element }) => void };

declare module 'preact' {
  namespace JSX {
    interface IntrinsicElements {
      'sherwood-importance': Properties<SherwoodImportance, 'model' | 'count'>;
      'sherwood-tree': Properties<
        SherwoodTree,
        'model' | 'row' | 'name' | 'output' | 'table' | 'workspace'
      >;
      'sherwood-waterfall': Properties<SherwoodWaterfall, 'model' | 'row' | 'name' | 'output'>;
    }
  }
}

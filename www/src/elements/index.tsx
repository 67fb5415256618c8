/** `sherwood-ml/elements`: a model's trees, importance and waterfall, for any page. Importing defines them. */

import type { ComponentChildren } from 'preact';
import type { Model, Predictor, Table, Workspace } from 'sherwood-ml';
import { Importance, USUAL_COUNT } from './Importance';
import { ModelElement } from './ModelElement';
import { TreePanel } from './tree/TreePanel';
import { Waterfall } from './Waterfall';

const parseRow = (json: string): object => JSON.parse(json);
const keys = new WeakMap<object, number>();
let lastKey = 0;

/** Another model starts afresh. */
function keyOf(model: object): number {
  if (!keys.has(model)) keys.set(model, ++lastKey);
  return keys.get(model) ?? 0;
}

/** `<sherwood-importance>`: how much the trees lean on each column. */
export class SherwoodImportance extends ModelElement {
  /** The most columns to show. The default is 12. */
  get count(): number {
    return this.read('count', Number) ?? USUAL_COUNT;
  }
  set count(count: number | undefined) {
    this.write('count', count);
  }

  /** @internal */
  protected view(model: Model): ComponentChildren {
    return <Importance importance={model.importance()} count={this.count} />;
  }
}

/** An element that can show one row's way through a model. */
export abstract class RowElement<Kind extends Predictor> extends ModelElement<Kind> {
  /** Cells by column name. As an attribute it is JSON. */
  get row(): object | undefined {
    return this.read('row', parseRow);
  }
  set row(row: object | undefined) {
    this.write('row', row);
  }

  /** What to call the row. The default is "This row". */
  get name(): string {
    return this.read('name', String) ?? 'This row';
  }
  set name(name: string | undefined) {
    this.write('name', name);
  }

  /** The index of the class or quantile to show, where there are several. */
  get output(): number | undefined {
    return this.read('output', Number);
  }
  set output(output: number | undefined) {
    this.write('output', output);
  }
}

/** `<sherwood-waterfall>`: from the average prediction to that of `row`, a column at a time. */
export class SherwoodWaterfall extends RowElement<Predictor> {
  /** @internal */
  protected view(model: Predictor): ComponentChildren {
    const { row, output, name } = this;
    if (!row) return <p class="placeholder">There is no row to explain.</p>;
    return <Waterfall model={model} name={name} explanation={model.explainRow(row, { output })} />;
  }
}

/**
 * `<sherwood-tree>`: a model's trees, one at a time, with the path of any `row`. It sends the event
 * `change` when a person picks another tree or stops following the row.
 */
export class SherwoodTree extends RowElement<Model> {
  /** The tree that is shown, from 0. The default is the first of `output`. */
  get index(): number | undefined {
    return this.read('index', Number);
  }
  set index(index: number | undefined) {
    this.write('index', index);
  }

  /** With a table and its workspace, each split has a histogram of the rows that reach it. */
  get table(): Table | undefined {
    return this.read('table');
  }
  set table(table: Table | undefined) {
    this.write('table', table);
  }

  get workspace(): Workspace | undefined {
    return this.read('workspace');
  }
  set workspace(workspace: Workspace | undefined) {
    this.write('workspace', workspace);
  }

  /** @internal */
  protected view(model: Model): ComponentChildren {
    const { index, row, name, output, table, workspace } = this;
    const change = (property: 'index' | 'row', value?: number) => {
      this.removeAttribute(property);
      this.write(property, value);
      this.dispatchEvent(new Event('change'));
    };
    return (
      <TreePanel
        key={keyOf(model)}
        {...{ model, index, row, output, table, workspace }}
        rowName={name}
        onPick={(picked) => change('index', picked)}
        onForget={() => change('row')}
      />
    );
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'sherwood-importance': SherwoodImportance;
    'sherwood-tree': SherwoodTree;
    'sherwood-waterfall': SherwoodWaterfall;
  }
}

for (const [tag, element] of Object.entries({
  'sherwood-importance': SherwoodImportance,
  'sherwood-tree': SherwoodTree,
  'sherwood-waterfall': SherwoodWaterfall,
})) {
  // A notebook may run its cell again.
  if (!globalThis.customElements?.get(tag)) globalThis.customElements?.define(tag, element);
}

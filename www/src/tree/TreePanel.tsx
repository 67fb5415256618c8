import { useMemo, useState } from 'preact/hooks';
import type { Model, Tree } from 'sherwood-ml';
import { formatCount } from '../shared/format';
import { describeOutput } from './BranchDetails';
import { toBranches } from './branches';
import { TreePicker } from './TreePicker';
import { TreeView } from './TreeView';

export function TreePanel({ model }: { model: Model }) {
  const [index, setIndex] = useState(0);
  const { tree, root } = useMemo(() => {
    const tree = model.tree(index);
    return { tree, root: toBranches(tree, model.columns) };
  }, [model, index]);
  const name = nameTree(model, tree);

  return (
    <section id="trees" class="panel wide" aria-labelledby="trees-heading">
      <h2 id="trees-heading">Trees</h2>
      <p class="muted">
        A row runs from left to right to one leaf of each tree. Each leaf adjusts its prediction.
      </p>
      <TreePicker index={index} count={model.treeCount} name={name} onPick={setIndex} />
      <TreeView key={index} root={root} name={name} output={describeOutput(model, tree)} />
    </section>
  );
}

function nameTree({ classes, treeCount }: Model, { index, round, output }: Tree): string {
  const place = `Tree ${formatCount(index + 1)} of ${formatCount(treeCount)}`;
  const forClass = classes ? `, class ${classes[classes.length === 2 ? 1 : output]}` : '';
  return `${place}: round ${formatCount(round + 1)}${forClass}`;
}

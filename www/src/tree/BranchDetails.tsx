import type { Model, Tree } from 'sherwood-ml';
import { formatSigned } from '../shared/format';
import { type Branch, pathTo } from './branches';
import { describeCondition, describeRows } from './labels';

/** What a tree's values are added to. */
export function describeOutput({ classes, target }: Model, tree: Tree): string {
  if (!classes) return `the predicted ${target}`;
  return classes.length === 2
    ? `the log-odds that ${target} is ${classes[1]}`
    : `the score for ${classes[tree.output]}`;
}

/** The selected branch with nothing shortened. */
export function BranchDetails({ branch, output }: { branch: Branch; output: string }) {
  const { node } = branch;
  const adds = `${formatSigned(node.value)} to ${output}`;
  return (
    <section class="branch-details" aria-label="Selected branch">
      <h3>
        {node.kind === 'leaf' ? 'Leaf' : 'Branch'} with {describeRows(branch)}
      </h3>
      {branch.parent && (
        <ol aria-label="Conditions that lead here">
          {pathTo(branch).map(
            (step) =>
              step.condition && <li key={step.node.id}>{describeCondition(step.condition)}</li>,
          )}
        </ol>
      )}
      <p class="muted">
        {node.kind === 'leaf'
          ? `For these rows the tree adds ${adds}.`
          : `The tree splits these rows by ${node.column}. ${branch.parent ? `Stopping here would add ${adds}.` : 'Select a branch to see its whole path.'}`}
      </p>
    </section>
  );
}

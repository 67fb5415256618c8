import type { FoundPolicy, Log } from 'sherwood-ml';
import { formatterFor } from '../../shared/format';
import { advises } from '../../shared/plainly';
import type { Finding, SearchRequest } from '../../workspace/notes';

/** The warnings that a column looks like a result of the action, or of its outcome. */
const CONSEQUENCES = ['consequence-column', 'target-leak'];

export function toFinding(
  found: FoundPolicy,
  log: Log,
  request: SearchRequest,
  experiment: Finding['experiment'],
): Finding {
  const { policy, tree, boosted: _, ...report } = found;
  // The verdict itself says which users were found.
  const ofShares = experiment?.warnings.filter(({ code }) => code === 'design-mismatch') ?? [];
  const warnings = [...log.warnings, ...ofShares, ...report.warnings].filter(
    ({ code }) => code !== 'repeated-users',
  );
  return {
    ...report,
    warnings: [...new Map(warnings.map((warning) => [warning.message, warning])).values()],
    request,
    experiment,
    recommended: policy.kind,
    ...(tree?.nodes && {
      tree: {
        nodes: tree.nodes,
        rules: tree.toRules(),
        javaScript: tree.toJavaScript(),
        sql: tree.toSql(),
      },
    }),
  };
}

/** The columns that are still used, though they may be results of the action. */
export function suspectsOf({ warnings }: Finding): string[] {
  const suspects = warnings.filter((it) => CONSEQUENCES.includes(it.code) && !advises(it, 'keep'));
  return [...new Set(suspects.flatMap(({ column }) => column ?? []))];
}

/** Searches of version 1 held some rows out instead. */
export function isCrossFitted({ fitRows, heldOutRows }: Finding): boolean {
  return fitRows === heldOutRows;
}

/** The outcome's column, or else the measure's name. */
export function outcomeOf({ request: { table }, measure }: Finding): string {
  return table?.reward ?? table?.cost ?? measure;
}

/** What the found policy has to beat, in words. */
export function describeBaseline({ request }: Finding): string {
  const { baseline } = request.options;
  return typeof baseline === 'object' ? `giving everyone “${baseline.action}”` : 'what the log did';
}

/** Shows outcomes with enough digits for the differences that the search could see. */
export function formatterOf({ comparisons: { baseline } }: Finding): (value: number) => string {
  const { value, low, high } = baseline.dr;
  return formatterFor(Math.max((high - low) / 20, Math.min(Math.abs(value), high - low)));
}

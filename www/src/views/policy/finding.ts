import type { FoundPolicy, Log } from 'sherwood-ml';
import { formatterFor } from '../../shared/format';
import type { Finding, SearchRequest } from '../../workspace/notes';

export function toFinding(found: FoundPolicy, log: Log, request: SearchRequest): Finding {
  const { policy, tree, boosted: _, ...report } = found;
  // The verdict itself says which users were found.
  const warnings = [...log.warnings, ...report.warnings].filter(
    ({ code }) => code !== 'repeated-users',
  );
  return {
    ...report,
    warnings: [...new Map(warnings.map((warning) => [warning.message, warning])).values()],
    request,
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

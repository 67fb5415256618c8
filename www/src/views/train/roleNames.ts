/** What columns' names suggest that they hold. */

/** `days to churn`, for `days_to_churn` and `DaysToChurn` alike. */
function wordsOf(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase();
  return spaced.replace(/[^\p{L}\p{N}]+/gu, ' ').trim();
}

function having(words: string): (name: string) => boolean {
  const pattern = new RegExp(`\\b(${words.replaceAll(' ', '|')})\\b`);
  return (name) => pattern.test(wordsOf(name));
}

const hasLength = having(
  'tenure duration lifetime lifespan survival surv followup follow futime [a-z]?time survtime days weeks months years',
);
const hasOther = having('per age ago since of start end');

/** Not `days_per_week`, `age_in_years` or `start_time`. */
export const namesDuration = (name: string) => hasLength(name) && !hasOther(name);

export const namesEvent = having(
  'event status death died dead deceased churn(ed)? attrition exited left cancel(l?ed)? recur(rence)? relapsed? fail(ed|ure)? ended arrest(ed)? observed cens(or(ed)?)?',
);

/** Such a column says yes where the event has not come. */
export const namesAbsence = having('censored alive survived active retained');

export const namesQuery = having('qid query(id)? search(id)? srch session(id)? request race slate');

export const namesIdentifier = having('id');

export const namesRelevance = having(
  'relevance relevant rel click(ed|s)? choice chosen selected booked booking rating stars won winner',
);

/** The name that a lower bound's upper one would have, as words. */
function upperOf(name: string): string | undefined {
  const words = wordsOf(name);
  // A left and a right are more often sides than times.
  const upper = /^(time )?left( time)?$/.test(words)
    ? words.replace('left', 'right')
    : words.replace(/\blower(?=(bound)?\b)/, 'upper');
  return upper === words ? undefined : upper;
}

/** Each lower bound with its upper one. */
export function pairBounds(names: readonly string[]): [lower: string, upper: string][] {
  return names.flatMap((lower): [string, string][] => {
    const wanted = upperOf(lower);
    const upper = wanted && names.find((it) => wordsOf(it) === wanted);
    return upper ? [[lower, upper]] : [];
  });
}

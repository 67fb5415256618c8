import type { AdvisedOption, Warning } from 'sherwood-ml';

const READING_OPTIONS = ['dateOrder', 'decimal', 'header', 'key', 'orient', 'sheet'];

/** The package's advice names its options. This names the page's control for one. */
function controlFor({ name, value }: AdvisedOption): string | undefined {
  if (name === 'encoding') return 'Choose the encoding under which its text reads right.';
  if (READING_OPTIONS.includes(name)) return 'The reading options can settle it.';
  switch (name) {
    case 'label':
      return 'Choose a class that matters under Settings, and train again.';
    case 'positive':
      return 'Choose the value that means it came, and train again.';
    case 'categories':
      return ' ';
    case 'ignore':
      return 'If it is not known beforehand, leave it out by unticking it under Data.';
    case 'keep':
      return 'To use it, tick it under Data.';
    case 'group':
      return 'Choose other columns, or set Groups or Time to “None” under Settings.';
    case 'types':
      return value && `To change that, set its type to ${value} under Data.`;
    case 'vwCompatible':
      return 'Learn again with Vowpal Wabbit options typed in, and it learns as that does.';
    case 'task':
      return value === 'regression'
        ? 'For a quantity, choose “Predict a number” under Settings.'
        : 'For classes, choose “Predict a class” under Settings.';
    default:
      return undefined;
  }
}

type Advised = Pick<Warning, 'message' | 'advice'>;

/** An error's or a warning's message in the page's terms. */
export function plainly({ message, advice }: Advised): string {
  const control = advice?.options[0] && controlFor(advice.options[0]);
  return control ? `${advice.finding} ${control}`.trimEnd() : message;
}

export function advises({ advice }: Advised, option: string): boolean {
  return advice?.options.some(({ name }) => name === option) ?? false;
}

/** The package's advice names its options. These are the page's controls for them. */
const CONTROLS: readonly (readonly [RegExp, string])[] = [
  [/with ignore: \[.*\]\.$/s, 'by unticking it under Data.'],
  [/set keep: \[.*\]\.$/s, 'tick it under Data.'],
  [/set group or time to false\.$/, 'set Groups or Time to “None” under Settings.'],
  [/read it with types: \{.*'(\w+)' \}\.$/s, 'set its type to $1 under Data.'],
  [/set task: 'classification'\.$/, 'choose “Predict a class” under Settings.'],
  [/set task: 'regression'\.$/, 'choose “Predict a number” under Settings.'],
  [
    /Set `(dateOrder|decimal|header|encoding|key|orient)`.*$/s,
    'The reading options can settle it.',
  ],
  [/Set `sheet` to read another/, 'The reading options can take another'],
];

/** A message in the page's terms. One that has no such advice stays as it is. */
export function plainly(message: string): string {
  return CONTROLS.reduce((text, [option, control]) => text.replace(option, control), message);
}

/** The build turns a Python file into its text, without the comments. */
declare module '*.py' {
  const source: string;
  export default source;
}

/** Ends the present task, so that the browser can draw and hear the user before the work goes on. */
export function pause(milliseconds = 0): Promise<void> {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

/** Yields to the event loop, so that the browser can paint and handle input. */
export function pause(milliseconds = 0): Promise<void> {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

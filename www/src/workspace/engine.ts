import { openWorkspace } from 'sherwood-ml';

/** The page draws at once; whatever needs the engine waits for it. */
export const engine = openWorkspace();

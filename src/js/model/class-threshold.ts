/** A threshold as the engine takes it. With no class, there is none. */
export type ClassThreshold = readonly [classIndex: number | undefined, probability: number];

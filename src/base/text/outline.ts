/** The structure of one source. Each list is in the order of its starts. */
export interface Outline {
  readonly boundaries: readonly Boundary[];
  readonly sections: readonly Section[];
  readonly tables: readonly Table[];
}

/** The lower the rank, the better the place to cut. A heading or a definition adds its depth, up to `DEEPEST`. */
export const RANK = { file: 0, section: 1, block: 7, inner: 8 } as const;

export const DEEPEST = 6;

export interface Boundary {
  readonly start: number;
  readonly rank: number;
}

/** A heading with all that is under it, or a definition. */
export interface Section {
  readonly start: number;
  readonly end: number;
  readonly title: string;
  readonly parent: Section | undefined;
  /** Whether `sections` cuts here. A class stays in one piece with its methods. */
  readonly isPiece: boolean;
}

export interface Table {
  readonly start: number;
  /** Where the header ends. */
  readonly body: number;
  readonly end: number;
}

export const NO_STRUCTURE: Outline = { boundaries: [], sections: [], tables: [] };

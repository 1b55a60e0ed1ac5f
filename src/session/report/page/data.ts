// What the writer hands to the page. It imports nothing, since the page is compiled for a browser.

export type Fact = readonly [name: string, value: string];

/** In words. `actual` is null in a plan, and `share` is its part of the most that was planned. */
export interface Figure {
  readonly planned: string;
  readonly actual: string | null;
  readonly share: number;
}

export interface SiteRow {
  readonly place: string;
  readonly source: string;
  readonly models: string;
  readonly largestPrompt: string | null;
  readonly figures: readonly Figure[];
}

export interface Accounts {
  /** Of the figures, in their order. */
  readonly names: readonly string[];
  readonly totals: readonly Figure[];
  readonly remarks: readonly string[];
  readonly facts: readonly Fact[];
  /** The dearest first. */
  readonly sites: readonly SiteRow[];
}

export interface Parent {
  readonly fork: number;
  readonly index: number;
}

export interface ForkRow {
  readonly fork: number;
  readonly parent: Parent | null;
  readonly label: string;
  readonly width: number;
}

export type Outcome = "answered" | "cached" | "failed" | "dropped";

export interface CallRow {
  readonly call: number;
  readonly parent: Parent | null;
  /** Its place in `places`. */
  readonly site: number;
  readonly model: string;
  readonly origin: string;
  /** The rows of a table that its prompt is about. */
  readonly rows: readonly number[];
  readonly outcome: Outcome;
  readonly requests: number;
  /** Milliseconds. `start` is when its first request went. */
  readonly start: number;
  readonly end: number;
  readonly tokens: number;
  readonly isAssumed: boolean;
  /** Its place in the order in which calls ended, which is the order of the blocks of transcripts. */
  readonly transcript: number;
}

/** Headings and their texts: the prompt, then each reply or failure. */
export type Transcript = readonly (readonly [heading: string, text: string])[];

export const TRANSCRIPTS_IN_BLOCK = 32;

export interface CitationRow {
  readonly place: string | null;
  readonly before: string;
  readonly quote: string;
  readonly after: string;
}

/** `citations` are places in the report's list of them. */
export type Cell = string | { readonly text: string; readonly citations: readonly number[]; readonly note: string };

export interface TableRow {
  readonly cells: readonly Cell[];
  /** The calls whose prompts were about this row. */
  readonly calls: readonly number[];
}

export interface Table {
  readonly name: string;
  readonly columns: readonly string[];
  readonly rows: readonly TableRow[];
}

export interface Plot {
  /** The unit of `cost`, such as "cost in dollars". */
  readonly costName: string;
  /** The accuracy and the ends of its interval are from 0 to 1. */
  readonly points: readonly {
    readonly name: string;
    readonly cost: number;
    readonly accuracy: number;
    readonly low: number;
    readonly high: number;
  }[];
}

export interface ReportData {
  readonly title: string;
  readonly status: string;
  readonly tone: "done" | "doubtful" | "failed" | "plan";
  readonly facts: readonly Fact[];
  readonly problems: readonly string[];
  readonly result: string | null;
  readonly tables: readonly Table[];
  readonly plot: Plot | null;
  readonly accounts: Accounts;
  /** Of the call sites. */
  readonly places: readonly string[];
  readonly recursions: readonly { readonly place: string; readonly levels: readonly number[]; readonly note: string }[];
  readonly forks: readonly ForkRow[];
  readonly calls: readonly CallRow[];
  readonly citations: readonly CitationRow[];
}

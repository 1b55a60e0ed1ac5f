// What the writer hands to the page. It imports nothing, since the page is compiled for a browser.

export interface Bounds {
  readonly min: number;
  readonly max: number | null;
}

export interface Amounts<Amount> {
  readonly calls: Amount;
  readonly inputTokens: Amount;
  readonly outputTokens: Amount;
  readonly cost: Amount | null;
}

export interface Account {
  readonly planned: Amounts<Bounds> | null;
  readonly actual: Amounts<number>;
}

export interface SiteRow extends Account {
  readonly place: string;
  readonly source: string;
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
  readonly site: number;
  readonly origin: string;
  readonly outcome: Outcome;
  readonly requests: number;
  /** Milliseconds. `start` is when its first request went. */
  readonly start: number;
  readonly end: number;
  readonly tokens: number;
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

export interface ReportData {
  readonly title: string;
  readonly status: "done" | "failed" | "incomplete" | "plan";
  readonly facts: readonly (readonly [name: string, value: string])[];
  readonly problems: readonly string[];
  readonly result: string | null;
  readonly total: Account;
  readonly sites: readonly SiteRow[];
  readonly recursions: readonly { readonly place: string; readonly levels: readonly number[]; readonly note: string }[];
  readonly forks: readonly ForkRow[];
  readonly calls: readonly CallRow[];
  readonly citations: readonly CitationRow[];
}

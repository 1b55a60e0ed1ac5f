import { error, type Diagnostic, type Span } from "../../base/diagnostics/diagnostic.js";
import { grouped } from "../../base/diagnostics/wording.js";
import type { JsonSchema } from "../../base/model.js";
import type { Counter } from "../../base/text/counter.js";
import { Text } from "../../base/text/text.js";
import { firstChunk } from "../../base/text/cut.js";
import { LONGEST_PACKED } from "../../base/vectors/vector.js";
import type { Type } from "../../language/types/type.js";
import { jsonSize, SEAM, tokenRange } from "../values/size.js";
import { LONGEST_TIME } from "../values/time.js";
import { countOf, mostOf, sumOf, times } from "../values/unknown.js";
import { instructionFor, plainInstruction, subjectOf } from "./describe.js";
import { asObject, layoutOf, layoutsWithin, placesWithin, type Case, type Layout } from "./layout.js";
import type { CallOptions } from "./options.js";
import { schemaOf } from "./schema.js";

/** What sizing a call needs to know of a model. */
export interface Capacity {
  readonly window: number;
  /** The cap of a call site that gives none. */
  readonly cap: number;
  readonly chatOverhead: number;
  readonly counter: Counter;
  readonly thinks: boolean;
  /** Some servers put the schema in the prompt. A model that counts for itself is known not to. */
  readonly readsSchema: boolean;
}

/** The terms of a call, apart from its prompt. A run and its plan both take them from here. */
export interface Contract {
  /** Absent for plain text. */
  readonly layout: Layout | undefined;
  readonly schema: JsonSchema | undefined;
  readonly system: string | undefined;
  /** The words that follow the prompt. */
  readonly instruction: string;
  /** The cap of the first request. A type that can only be short gets a short one. */
  readonly firstCap: number;
  readonly cap: number;
  /** Tokens that the first request has beyond the prompt. */
  readonly overhead: number;
  /** Tokens that a repair has beyond the first request. */
  readonly repair: number;
  /** The longest prompt for which every request fits the window. */
  readonly room: number;
}

const DEFAULT_CAP = 1_024;
const REPAIR_NOTE = 64;

/** For a list's length in words and in the schema. A plan that has only a range for it may have seen neither. */
const LENGTH_RULE = 48;

/** The same for a number's range: two bounds of 25 characters, each written twice. */
const RANGE_RULE = 128;

/** What a chat format puts around one more message. */
const SYSTEM_MESSAGE = 12;

/** `K` is this much under the least room, for the few words and seams that a program puts around a piece. */
export const SLACK = 24;

/** A list's item takes a token, and so does its comma. The decoder holds replies to this, so `plan` can rely on it. */
const LEAST_ITEM = 2;

export function defaultCap(window: number): number {
  return Math.max(1, Math.min(DEFAULT_CAP, Math.floor(window / 4)));
}

export function contractFor(reply: Type, options: CallOptions, capacity: Capacity): Contract {
  const { window, counter } = capacity;
  const cap = options.cap?.max ?? capacity.cap;
  const asked = layoutOf(reply, options.constraints);
  const system = options.system?.kind === "text" ? options.system.toString() : undefined;
  const framing =
    capacity.chatOverhead + (options.system ? tokenRange(options.system, counter).max + SYSTEM_MESSAGE : 0);
  if (asked.kind === "text" && !asked.choices && !asked.unknownChoices) {
    const instruction = plainInstruction(asked);
    const overhead = framing + (instruction === "" ? 0 : counter(instruction) + SEAM);
    const room = window - cap - overhead;
    return { layout: undefined, schema: undefined, system, instruction, firstCap: cap, cap, overhead, repair: 0, room };
  }

  const instruction = instructionFor(asked);
  const schema = schemaOf(asObject(asked));
  const unseen = sumOf(layoutsWithin(asked), (part) =>
    part.kind === "text" && part.unknownChoices
      ? jsonSize(part.unknownChoices, counter).most + times(countOf(part.unknownChoices).max, 2 * SEAM)
      : 0,
  );
  const shape = counter(instruction) + unseen + (capacity.readsSchema ? counter(JSON.stringify(schema)) + unseen : 0);
  const overhead = framing + shape + unseenLimits(asked, options, counter) + SEAM;
  const isFixed = options.cap !== undefined || capacity.thinks;
  return {
    layout: withinCap(asked, cap),
    schema,
    system,
    instruction,
    firstCap: isFixed ? cap : Math.min(cap, longestReply(asObject(asked)) + FENCE),
    cap,
    overhead,
    repair: REPAIR_NOTE,
    room: window - cap - overhead - REPAIR_NOTE,
  };
}

/** For the tokens that begin and end a text, and for a tokenizer that cuts a short one finer than ours. */
const AROUND_EMBEDDED = 8;

/** An embedding writes no tokens. Its cap is the size of a packed vector, should a program put one in a prompt. */
export function embeddingContract({ window }: Capacity): Contract {
  const plain = { layout: undefined, schema: undefined, system: undefined, instruction: "", repair: 0 };
  return { ...plain, firstCap: 0, cap: LONGEST_PACKED, overhead: AROUND_EMBEDDED, room: window };
}

/** Tokens for the lengths and ranges that depend on a reply. */
function unseenLimits(layout: Layout, { unknownLimits }: CallOptions, counter: Counter): number {
  if (unknownLimits.length === 0) return 0;
  if (unknownLimits.every((name) => name === "count" || name === "atMost")) return LENGTH_RULE;
  return sumOf(placesWithin(layout), ({ part, path }) =>
    part.kind === "number" ? RANGE_RULE : part.kind === "list" ? 2 * LENGTH_RULE + counter(subjectOf(path)) : 0,
  );
}

export function withinCap(layout: Layout, cap: number, recursive = new Map<Layout, Layout>()): Layout {
  const inner = (part: Layout): Layout => withinCap(part, cap, recursive);
  switch (layout.kind) {
    case "list": {
      const { min, max } = layout.count;
      const count = { min, max: max < Infinity ? max : Math.max(min, Math.ceil(cap / LEAST_ITEM)) };
      return { ...layout, item: inner(layout.item), count };
    }
    case "option":
      return { ...layout, item: inner(layout.item) };
    case "record":
    case "tuple":
      return { ...layout, items: layout.items.map(inner) };
    case "variant": {
      const begun = recursive.get(layout);
      if (begun !== undefined) return begun;
      const cases: Case[] = [];
      const capped = { ...layout, cases };
      recursive.set(layout, capped);
      cases.push(...layout.cases.map(({ tag, held }) => ({ tag, held: held && inner(held) })));
      return capped;
    }
    default:
      return layout;
  }
}

/** For a code fence around the reply, and the token that ends it. */
const FENCE = 8;

/** For a comma, a line break and an indent. */
const SPACING = 3;

/** In tokens, allowing one for each byte of a name: a model held to a grammar may spell it out. */
function longestReply(layout: Layout): number {
  const spelled = (name: string): number => Buffer.byteLength(JSON.stringify(name));
  switch (layout.kind) {
    case "boolean":
      return 2;
    case "number":
      return 25;
    case "date":
      return layout.hasTime ? LONGEST_TIME : 12;
    case "text":
      return layout.choices ? mostOf(layout.choices, spelled) : Infinity;
    case "option":
      return longestReply(layout.item);
    case "list":
      return SPACING + times(layout.count.max, longestReply(layout.item) + SPACING);
    case "record":
    case "tuple":
      return SPACING + sumOf(layout.names, spelled) + sumOf(layout.items, (item) => longestReply(item) + SPACING);
    case "variant":
      if (layout.name !== undefined) return Infinity;
      return mostOf(layout.cases, ({ tag, held }) => spelled(tag.name) + (held ? longestReply(held) + 2 * SPACING : 0));
  }
}

/** It leaves out the bad reply, so that a repair is never more than a fixed number of tokens longer. */
export function repairNote(reason: string, counter: Counter): string {
  const note = (why: string): string =>
    `\n\nYour last reply was rejected: ${why}. Reply again, with JSON in the shape above.`;
  return note(firstChunk(Text.of(reason), Math.max(8, REPAIR_NOTE - counter(note("")) - 3 * SEAM), counter).toString());
}

export function overflow(
  tokens: number,
  isSure: boolean,
  contract: Contract,
  window: number,
  span: Span,
  hint: string,
): Diagnostic {
  const size =
    tokens === Infinity ? "has no bound on its length" : `${isSure ? "has" : "may have"} ${grouped(tokens)} tokens`;
  const framing = contract.overhead + contract.repair;
  const notes = [
    `the window of ${grouped(window)} also holds the reply's cap of ${grouped(contract.cap)}, and ${grouped(framing)} for ${contract.layout ? "the reply's shape, a repair and " : ""}${contract.system === undefined ? "" : "the system prompt and "}the chat format`,
  ];
  const cure =
    contract.room > 0 ? hint : "lower the cap with `--max-reply` or `M {cap = …}`, or use a model with a larger window";
  return error("limit/window", `this prompt ${size}, but there is room for ${grouped(Math.max(0, contract.room))}`, {
    span,
    notes,
    hint: cure,
  });
}

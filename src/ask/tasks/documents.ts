import type { TaskDescriptor } from "../descriptor.js";
import type { Layout } from "../documents/sizing.js";

// Every command loads the descriptors, for their names. So the code that drafts is loaded only when it is needed.
const inPieces =
  (layout: Layout): TaskDescriptor["draft"] =>
  async (inquiry) =>
    (await import("../documents/draft.js")).draftInPieces(inquiry, layout);

type Name = "search" | "multi_hop" | "summarise" | "extract" | "translate" | "code";

export const DOCUMENT_TASKS: Record<Name, TaskDescriptor> = {
  search: {
    purpose: "find one fact or figure that is stated somewhere in the text.",
    draft: inPieces({ overlaps: true }),
  },
  multi_hop: {
    purpose: "find one fact, then use it to find another.",
    draft: inPieces({ overlaps: true, notes: "when cut" }),
  },
  summarise: {
    purpose: "give an overview, or anything else that needs the whole text.",
    draft: inPieces({ merges: true }),
  },
  extract: {
    purpose: "list all the things of some kind.",
    draft: inPieces({ overlaps: true, replyRatio: 0.5 }),
  },
  translate: {
    purpose: "put the text into another language.",
    draft: inPieces({ replyRatio: 3 }),
  },
  code: {
    purpose: "answer a question about source code.",
    draft: inPieces({ overlaps: true, notes: "always" }),
  },
};

import type { TaskDescriptor } from "../descriptor.js";
import { showChanges, showFound, showList, showReview } from "../documents/show.js";
import type { Layout } from "../documents/sizing.js";

// Every command loads the descriptors, for their names. So the code that drafts is loaded only when it is needed.
const drafts = (): Promise<typeof import("../documents/draft.js")> => import("../documents/draft.js");

const inPieces =
  (layout: Layout): TaskDescriptor["draft"] =>
  async (inquiry) =>
    (await drafts()).draftInPieces(inquiry, layout);

type Name = "search" | "multi_hop" | "summarise" | "extract" | "review" | "compare" | "translate" | "code";

export const DOCUMENT_TASKS: Record<Name, TaskDescriptor> = {
  search: {
    purpose: "find one fact or figure that is stated somewhere in the text.",
    draft: inPieces({ overlaps: true, notes: "with excerpts" }),
    show: showFound,
  },
  multi_hop: {
    purpose: "find one fact, then use it to find another.",
    draft: inPieces({ overlaps: true, notes: "with each piece" }),
    show: showFound,
  },
  summarise: {
    purpose: "give an overview, or anything else that needs the whole text.",
    draft: inPieces({ merges: true }),
  },
  extract: {
    purpose: "list all the things of some kind that the text mentions, or the top few.",
    draft: async (inquiry) => (await drafts()).draftExtract(inquiry),
    show: showList,
  },
  review: {
    purpose: "answer the same questions for each document, as a table.",
    readsQuestion: ({ columns }) => columns === undefined,
    draft: async (inquiry) => (await import("../documents/review.js")).draftReview(inquiry),
    show: showReview,
  },
  compare: {
    purpose: "say what differs between two versions of a document.",
    draft: async (inquiry) => (await drafts()).draftCompare(inquiry),
    show: showChanges,
  },
  translate: {
    purpose: "put the text into another language.",
    draft: inPieces({ replyRatio: 3, isBare: true }),
  },
  code: {
    purpose: "answer a question about source code.",
    draft: async (inquiry) => (await drafts()).draftCode(inquiry),
    show: showFound,
  },
};

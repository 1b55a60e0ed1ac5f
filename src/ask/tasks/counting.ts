import type { Draft, Inquiry, TaskDescriptor } from "../descriptor.js";

// Every command loads the descriptors, for their names. So the code that drafts is loaded only when it is needed.
const draft = async (inquiry: Inquiry): Promise<Draft> => (await import("../tables/draft.js")).draftQuery(inquiry);

/** Each adds columns and runs one query. They differ only in what their results have beside `rows`. */
export const COUNTING_TASKS: Record<"classify" | "aggregate" | "pairwise", TaskDescriptor> = {
  classify: {
    purpose: "give a label to each line, paragraph or file, or to the whole text.",
    readsQuestion: ({ labels }) => labels === undefined,
    draft,
    nothing: "No rows.",
    evidenceHeading: null,
  },
  aggregate: {
    purpose: "count the lines, paragraphs or files of some kind, or say which of them are of that kind.",
    readsQuestion: () => true,
    draft,
    nothing: "No item meets the conditions.",
    evidenceHeading: "Among the items counted:",
  },
  pairwise: {
    purpose: "list pairs, when pairs are asked for.",
    readsQuestion: () => true,
    draft,
    nothing: "No pairs.",
    evidenceHeading: null,
  },
};

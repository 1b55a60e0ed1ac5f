import type { Draft, Inquiry, TaskDescriptor } from "../descriptor.js";

// Every command loads the descriptors, for their names. So the code that drafts is loaded only when it is needed.
const draft = async (inquiry: Inquiry): Promise<Draft> => (await import("../counting.js")).draftCounting(inquiry);

// Each line of a list of labels or pairs is its own quotation, and a pipe wants nothing after the lines.
export const COUNTING_TASKS: Record<"classify" | "aggregate" | "pairwise", TaskDescriptor> = {
  classify: {
    purpose: "give a label to each item, or to the whole text.",
    readsQuestion: ({ labels }) => labels === undefined,
    draft,
    evidenceHeading: null,
  },
  aggregate: {
    purpose: "count, add up or compare items: how many, which is most or least common.",
    readsQuestion: () => true,
    draft,
    nothing: "No item meets the conditions.",
    evidenceHeading: "Among the items counted:",
  },
  pairwise: {
    purpose: "list pairs that meet some conditions.",
    readsQuestion: () => true,
    draft,
    nothing: "No pairs.",
    evidenceHeading: null,
  },
};

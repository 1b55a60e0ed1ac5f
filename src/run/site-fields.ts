import type { RequestContent } from "../base/model.js";
import type { CallSpec } from "../machine/replies/call-spec.js";

export type SiteFields = Omit<RequestContent, "prompt" | "cap">;

/** The fields that are the same in every request of a call site. One that is not set is left out. */
export function siteFieldsOf({ options: { temperature }, contract: { schema, system } }: CallSpec): SiteFields {
  return { temperature, ...(schema && { schema }), ...(system !== undefined && { system }) };
}

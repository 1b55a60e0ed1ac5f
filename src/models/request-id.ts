import { hash, randomUUID } from "node:crypto";
import type { ModelRequest } from "../base/model.js";

/** Names a request so that a later run can find its reply. Without the cache, no other request has the same name. */
export function requestId({ key, prompt, cap }: ModelRequest): string {
  if (key === undefined) return randomUUID();
  // A call's repair has the call's key, but another prompt.
  return hash("sha256", JSON.stringify([key, cap, prompt]), "hex").slice(0, 32);
}

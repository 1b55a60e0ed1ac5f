import { hash, randomUUID } from "node:crypto";
import type { ModelRequest } from "../base/model.js";

/**
 * Names a request so that a later run can find its reply. Without the cache, no other request has the same name.
 * Like a key in the cache, it leaves out the room for thinking that the run began with.
 */
export function requestId({ key, prompt, cap }: ModelRequest, firstRoom: number): string {
  if (key === undefined) return randomUUID();
  // A call's repair has the call's key, but another prompt.
  return hash("sha256", JSON.stringify([key, cap - firstRoom, prompt]), "hex").slice(0, 32);
}

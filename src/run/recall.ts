import { hash } from "node:crypto";
import * as E from "fp-ts/lib/Either.js";
import { decodeReply } from "../machine/replies/decode.js";
import { countAsServer } from "../machine/replies/server-count.js";
import type { CallSpec } from "../machine/replies/call-spec.js";
import { Text } from "../base/text/text.js";
import type { Value } from "../machine/values/value.js";
import { siteFieldsOf } from "./site-fields.js";
import type { ReplyStore } from "./store.js";

/** Calls with the same key share one request. `value` is what the store holds for it. */
export type Recaller = (spec: CallSpec, prompt: Text) => { readonly key: string; readonly value: Value | undefined };

/** It counts the samples that it has seen, so each pass over a program needs its own. */
export function recaller(store: ReplyStore): Recaller {
  const digests = new WeakMap<CallSpec, string>();
  const samplesSeen = new Map<string, number>();
  let unnamed = 0;
  return (spec, prompt) => {
    if (!isStorable(spec)) return { key: `unstored ${unnamed++}`, value: undefined };
    const digest = digests.get(spec) ?? digestOf(spec);
    digests.set(spec, digest);
    let key = hash("sha256", digest + JSON.stringify(prompt.toString()), "base64url");
    if (spec.options.temperature > 0) {
      const earlier = samplesSeen.get(key) ?? 0;
      samplesSeen.set(key, earlier + 1);
      key += `.${earlier}`;
    }
    const reply = store.get(key);
    const value = reply === undefined ? undefined : valueOfReply(reply, spec, true);
    return { key, value: value && E.isRight(value) ? value.right : undefined };
  };
}

export function isStorable({ model }: CallSpec): boolean {
  return model.model.identity !== undefined;
}

/** `isVouched` says that the server counted the reply as within its cap. A stored one is taken to have been. */
export function valueOfReply(reply: string, spec: CallSpec, isVouched: boolean): E.Either<string, Value> {
  const { layout } = spec.contract;
  const value = layout === undefined ? E.right(Text.of(reply)) : decodeReply(reply, layout);
  if (E.isRight(value)) countAsServer(value.right, reply, spec, isVouched);
  return value;
}

/**
 * `firstCap` is left out: a reply that it cuts short is asked again under `cap`.
 * Further fields count only when they are set, so that adding one leaves every stored key as it was.
 */
function digestOf(spec: CallSpec): string {
  const { temperature, schema = null, ...further } = siteFieldsOf(spec);
  const { cap, instruction } = spec.contract;
  const facts = [spec.model.model.identity, temperature, cap, instruction, schema, ...Object.entries(further)];
  return hash("sha256", JSON.stringify(facts), "base64url");
}

import { hash } from "node:crypto";
import * as E from "fp-ts/lib/Either.js";
import { caught, Fault } from "../base/diagnostics/fault.js";
import { decodeReply } from "../machine/replies/decode.js";
import { countAsServer, isWithinCap } from "../machine/replies/server-count.js";
import { CallSpecCache, type CallSpec } from "../machine/replies/call-spec.js";
import type { ModelSet } from "../machine/replies/models.js";
import type { Question } from "../machine/step/outcome.js";
import type { RowMemory } from "../machine/step/row-memory.js";
import { isKnown } from "../machine/values/unknown.js";
import { Text } from "../base/text/text.js";
import type { Value } from "../machine/values/value.js";
import { siteFieldsOf } from "./site-fields.js";
import type { ReplyStore } from "./store.js";

/** Calls with the same key share one request. `value` is what the store holds for it. */
export interface Recaller {
  (spec: CallSpec, prompt: Text): { readonly key: string; readonly value: Value | undefined };
  readonly rows: (models: ModelSet, spare: RowMemory["spare"]) => RowMemory;
}

/** It counts the samples that it has seen, so each pass over a program needs its own. */
export function recaller(store: ReplyStore): Recaller {
  const keyOf = keyMaker(true);
  const samplesSeen = new Map<string, number>();
  let unnamed = 0;
  const recall = (spec: CallSpec, prompt: Text): ReturnType<Recaller> => {
    if (!isStorable(spec)) return { key: `unstored ${unnamed++}`, value: undefined };
    let key = keyOf(spec, prompt);
    if (spec.options.temperature > 0) {
      const earlier = samplesSeen.get(key) ?? 0;
      samplesSeen.set(key, earlier + 1);
      key += `.${earlier}`;
    }
    const reply = store.get(key);
    const value = reply === undefined ? undefined : valueOfReply(reply, spec, true);
    return { key, value: value && E.isRight(value) ? value.right : undefined };
  };
  const rows: Recaller["rows"] = (models, spare) => rowMemory(store, models, spare);
  return Object.assign(recall, { rows });
}

function rowMemory(store: ReplyStore, models: ModelSet, spare: RowMemory["spare"]): RowMemory {
  // The cap of a batch often follows its size, and changes no reply that fits in it.
  const [book, callKey, rowKey] = [new CallSpecCache(models), keyMaker(true), keyMaker(false)];
  const about = <Fact>({ asker, prompt }: Question, fact: (spec: CallSpec, prompt: Text) => Fact): Fact | undefined => {
    if (prompt.kind !== "text" || !asker.options.every(isKnown)) return undefined;
    const specs = caught(() => book.specsOf(asker));
    const spec = E.isRight(specs) ? specs.right[0] : undefined;
    return spec && isStorable(spec) && spec.options.temperature === 0 ? fact(spec, prompt) : undefined;
  };
  return {
    replyTo: (question) => about(question, (spec, prompt) => store.get(callKey(spec, prompt))),
    keyOf: (question) => about(question, rowKey),
    get: (key) => store.get(key),
    put: (key, reply) => {
      const stored = store.put(key, reply);
      if (E.isLeft(stored)) throw new Fault(stored.left);
    },
    decode: (question, reply) =>
      about(question, (spec) => {
        const value = valueOfReply(reply, spec, false);
        return E.isRight(value) && isWithinCap(reply, spec, false) ? value.right : undefined;
      }),
    spare,
  };
}

function keyMaker(hasCap: boolean): (spec: CallSpec, prompt: Text) => string {
  const digests = new WeakMap<CallSpec, string>();
  return (spec, prompt) => {
    const digest = digests.get(spec) ?? digestOf(spec, hasCap ? spec.contract.cap : null);
    digests.set(spec, digest);
    return hash("sha256", digest + JSON.stringify(prompt.toString()), "base64url");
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
function digestOf(spec: CallSpec, cap: number | null): string {
  const { temperature, schema = null, ...further } = siteFieldsOf(spec);
  const { instruction } = spec.contract;
  const facts = [spec.model.model.identity, temperature, cap, instruction, schema, ...Object.entries(further)];
  return hash("sha256", JSON.stringify(facts), "base64url");
}

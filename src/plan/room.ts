import * as E from "fp-ts/lib/Either.js";
import type { Entry } from "../machine/program/entry.js";
import type { Span } from "../base/diagnostics/diagnostic.js";
import { caught } from "../base/diagnostics/fault.js";
import { closed } from "../machine/step/environment.js";
import { contractFor } from "../machine/replies/contract.js";
import type { ModelSet } from "../machine/replies/models.js";
import { optionsOf } from "../machine/replies/options.js";
import { CallSpecCache, type CallSpec } from "../machine/replies/call-spec.js";
import { Text } from "../base/text/text.js";
import { TEXT } from "../language/types/builtin.js";
import type { CallOption } from "../language/types/call-options.js";
import { termsWithin, type Term, type TermOf } from "../language/types/term.js";
import { List } from "../machine/values/list.js";
import type { Asker, Value } from "../machine/values/value.js";

export interface Tightest {
  readonly span: Span;
  readonly tightest: CallSpec;
}

export function leastRoom<Site extends Tightest>(sites: Iterable<Site>): Site | undefined {
  return [...sites].sort((a, b) => a.tightest.contract.room - b.tightest.contract.room)[0];
}

/**
 * The call site with the least room, as far as the source says. An option that is known only at run time is taken
 * at its most generous, and the plan lowers `K` if it meets a call with less.
 */
export function tightestWritten({ needed, main }: Entry, models: ModelSet): Tightest {
  const book = new CallSpecCache(models);
  const sites = needed.flatMap(({ term }) => termsWithin(term)).filter((term) => term.kind === "M");
  const written = sites.flatMap((site) => {
    const spec = caught(() => book.specsOf(askerAsWritten(site)));
    return E.isRight(spec) ? spec.right.map((tightest) => ({ span: site.span, tightest })) : [];
  });
  const found = leastRoom(written);
  if (found !== undefined) return found;
  const plain: TermOf<"M"> = { kind: "M", reply: TEXT, names: [], items: [], span: main.span };
  const options = optionsOf(askerAsWritten(plain));
  return {
    span: main.span,
    tightest: { model: models.usual, options, contract: contractFor(TEXT, options, models.usual) },
  };
}

function askerAsWritten(site: TermOf<"M">): Asker {
  const given = site.names.flatMap((name, at): [CallOption, Value][] => {
    const value = literalOf(site.items[at]) ?? (name === "cap" ? 1 : undefined);
    return value === undefined ? [] : [[name, value]];
  });
  return {
    kind: "asker",
    site: { ...site, names: given.map(([name]) => name) },
    reply: closed(site.reply),
    options: given.map(([, value]) => value),
  };
}

function literalOf(term: Term | undefined): Value | undefined {
  if (term?.kind === "literal") return term.value;
  if (term?.kind === "text" && term.items.length === 0) return Text.of(term.strings.join(""));
  if (term?.kind !== "list") return undefined;
  const items = term.items.map(literalOf);
  return items.every((item) => item !== undefined) ? List.of(items) : undefined;
}

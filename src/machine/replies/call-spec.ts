import { present } from "../../base/diagnostics/fault.js";
import { isVector } from "../../language/types/builtin.js";
import type { TermOf } from "../../language/types/term.js";
import { keyOf } from "../values/order.js";
import { isKnown } from "../values/unknown.js";
import type { Asker } from "../values/value.js";
import { contractFor, embeddingContract, type Contract } from "./contract.js";
import { badOption } from "./constraints.js";
import { chatModels, type ModelSet, type SizedModel } from "./models.js";
import { optionsOf, type CallOptions } from "./options.js";
import { withChoicesCounted } from "./server-count.js";
import { typeKey } from "./type-key.js";

/** All of a call but its prompt. */
export interface CallSpec {
  readonly model: SizedModel;
  readonly options: CallOptions;
  readonly contract: Contract;
}

/** Works out each call site's spec once for each reply type and set of options. */
export class CallSpecCache {
  private readonly known = new WeakMap<TermOf<"M">, Map<string, CallSpec[]>>();

  constructor(private readonly models: ModelSet) {}

  /** One in a run. In a plan the role may be unknown, and then there is one for each model. A bad option is a `Fault`. */
  specsOf(asker: Asker): readonly CallSpec[] {
    if (!asker.options.every(isKnown)) return this.workOut(asker);
    const atSite = this.known.get(asker.site) ?? new Map<string, CallSpec[]>();
    this.known.set(asker.site, atSite);
    const key = `${typeKey(asker.reply)} ${asker.options.map(keyOf).join()}`;
    const spec = atSite.get(key) ?? this.workOut(asker);
    atSite.set(key, spec);
    return spec;
  }

  private workOut(asker: Asker): CallSpec[] {
    const options = optionsOf(asker);
    if (isVector(asker.reply)) {
      if (asker.options.length > 0) badOption("`M` takes no options at the type `Vector`");
      const model = present(this.models.embedder);
      return [{ model, options, contract: embeddingContract(model) }];
    }
    const { role } = options;
    const { usual, roles } = this.models;
    const models =
      typeof role === "object" ? chatModels(this.models) : [(role !== undefined && roles.get(role)) || usual];
    return models.map((model) =>
      withChoicesCounted({ model, options, contract: contractFor(asker.reply, options, model) }, asker),
    );
  }
}

import * as E from "fp-ts/lib/Either.js";
import { isEmbedded, openModel, type ModelSettings } from "../models/open.js";
import { inBatch, priceOf } from "../models/prices.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import type { Model } from "../base/model.js";
import { modelSet, type ModelSet, type PricedModel } from "../machine/replies/models.js";
import type { ModelOptions, RunOptions } from "./options.js";
import { faultInRoute, routeOf, type Route } from "./route.js";
import { withTimeout } from "./timeout.js";

export type Opening = Pick<ModelSettings, "purpose" | "onDownload" | "onNotice"> & {
  /** Told of each model that must be closed. A host's own model is the host's to close. */
  readonly onOpen: (model: Model) => void;
};

export async function openModels(options: RunOptions, opening: Opening): Promise<E.Either<Diagnostic, ModelSet>> {
  const { timeoutSeconds, signal } = options;
  const fault = faultInRoute(options, opening.purpose);
  if (fault) return E.left(fault);
  const open = async (chosen: ModelOptions, route: Route): Promise<Priced> => {
    const { model, baseUrl, apiKey, window, price, thinkingRoom, requestFields } = chosen;
    if (typeof model === "object" && (thinkingRoom ?? requestFields) !== undefined) return E.left(NOT_FOR_HOSTS);
    if (typeof model === "object") return hostModel(withTimeout(model, timeoutSeconds), window, price);
    const { purpose, onDownload, onNotice } = opening;
    const settings = { model, baseUrl, apiKey, window, timeoutSeconds, signal, purpose, onDownload, onNotice };
    const opened = await openModel({ ...settings, thinkingRoom, requestFields, ...route })();
    if (E.isLeft(opened)) return opened;
    opening.onOpen(opened.right);
    const { right } = opened;
    const given = price && route.batch ? inBatch(price) : price;
    return E.right({ model: right, window: right.window, price: given ?? (await priceOf(right, baseUrl)) });
  };

  const server = usualServer(options);
  const usual = await open(
    { ...options, ...server, model: options.model ?? process.env["LAMRUN_MODEL"] },
    routeOf(options),
  );
  if (E.isLeft(usual)) return usual;
  const roles = new Map<string, PricedModel>();
  for (const [name, role] of Object.entries(options.roles ?? {})) {
    // The usual key goes only to the usual server.
    const isElsewhere = role.baseUrl !== undefined && role.baseUrl !== server.baseUrl;
    const apiKey = role.apiKey ?? (isElsewhere ? undefined : server.apiKey);
    const chosen = { ...role, baseUrl: role.baseUrl ?? server.baseUrl, apiKey };
    // So do the fields for it.
    const { model } = chosen;
    const isBeside = !isElsewhere && typeof model !== "object" && !isEmbedded({ ...chosen, model });
    const requestFields = chosen.requestFields ?? (isBeside ? options.requestFields : undefined);
    const opened = await open({ ...chosen, requestFields }, routeOf(options, role, isElsewhere));
    if (E.isLeft(opened))
      return E.left({ ...opened.left, notes: [...(opened.left.notes ?? []), `it is the model of role "${name}"`] });
    roles.set(name, opened.right);
  }
  return E.right(modelSet(usual.right, roles, options.maxReply));
}

const NOT_FOR_HOSTS = error("input/option", "`thinkingRoom` and `requestFields` cannot be used with a model object", {
  hint: "give the object a `thinkingRoom` member, and send any further fields from its `complete`",
});

type Priced = E.Either<Diagnostic, PricedModel>;

export function usualServer({ baseUrl, apiKey }: ModelOptions): Pick<ModelOptions, "baseUrl" | "apiKey"> {
  return { baseUrl: baseUrl ?? process.env["OPENAI_BASE_URL"], apiKey: apiKey ?? process.env["OPENAI_API_KEY"] };
}

function hostModel(model: Model, given: number | undefined, price: ModelOptions["price"]): Priced {
  const window = given ?? model.window;
  if (window === undefined || !Number.isSafeInteger(window) || window < 1) {
    const hint = "give `window`, in tokens, as an option or as a member of the model";
    return E.left(error("input/window-unknown", "the model's window is not known", { hint }));
  }
  return E.right({ model, window, price: price ?? (model.free ? { input: 0, output: 0 } : undefined) });
}

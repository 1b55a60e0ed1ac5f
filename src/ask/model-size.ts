import type { Model } from "../base/model.js";

/** SmolLM2-1.7B picked the wrong task for each of four questions, and SmolLM3-3B picks well. */
const SMALL_BILLIONS = 2;

/** SmolLM3-3B loses its way in a list of items. Nothing between it and a large hosted model has been tried. */
const MODEST_BILLIONS = 5;

/** Whether a name says that a model has fewer parameters than this, as "360M", "0.5b" and "1.7B" may. */
function isNamedUnder(most: number, name: string): boolean {
  const billions = [...name.matchAll(/(?<![\d.])\d+(?:\.\d+)?(?=b(?![a-z\d]))/gi)].map(Number);
  // A small size must be a word of its own, as the end of an id such as "9f1b" is not.
  const hasSize = /(?<![a-z\d.])(\d{2,3}m|[\d.]+b)(?![a-z\d])/i.test(name);
  return hasSize && billions.every((size) => size < most);
}

/** Such a model writes no query, and copies no quotation. */
export const isSmallModel = (name: string): boolean => isNamedUnder(SMALL_BILLIONS, name);

/** Such a model is given one thing at a time, and nothing that the question does not need. */
export function isModestModel({ name, model }: { readonly name: string; readonly model: Model }): boolean {
  return model.parameters === undefined
    ? isNamedUnder(MODEST_BILLIONS, name)
    : model.parameters < MODEST_BILLIONS * 1e9;
}

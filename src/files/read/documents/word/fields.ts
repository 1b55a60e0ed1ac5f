import type { Element } from "@xmldom/xmldom";
import { allOf, at, attribute, childrenOf, make, replace, runOf, textIn } from "./xml.js";

/** Rewrites what mammoth would leave out, or put in the wrong place, as what it does read. */
export function spellOut(root: Element): void {
  for (const name of ["fldSimple", "bdo", "dir"])
    for (const wrapper of allOf(root, name)) replace(wrapper, ...Array.from(wrapper.childNodes));
  for (const list of allOf(root, "ddList")) addChoice(list);
  for (const ruby of allOf(root, "ruby")) {
    const [base, reading] = [at(ruby, "rubyBase"), at(ruby, "rt")].map((part) => (part ? textIn(part) : ""));
    replace(ruby, make(ruby, "t", undefined, `${base}(${reading})`));
  }
  for (const tab of allOf(root, "ptab")) replace(tab, make(tab, "tab"));
  for (const one of [...allOf(root, "cr"), ...allOf(root, "br")]) replace(one, make(one, "br"));
  for (const row of allOf(root, "tr")) {
    const skipped = Math.min(63, Number(attribute(at(row, "trPr", "gridBefore")) ?? 0));
    for (let count = 0; count < skipped; count++)
      row.insertBefore(make(row, "tc"), at(row, "trPr")?.nextSibling ?? null);
  }
}

/** A drop-down list keeps its choice as a number. */
function addChoice(list: Element): void {
  const run = list.parentNode?.parentNode?.parentNode;
  const chosen = childrenOf(list, "listEntry")[Number(attribute(at(list, "result") ?? at(list, "default")) ?? 0)];
  // Some programs also write it out, after a mark that separates it from the field's code.
  for (let next = run?.nextSibling; next; next = next.nextSibling) {
    const mark = attribute(at(next as Element, "fldChar"), "fldCharType");
    if (mark === "end") break;
    if (at(next as Element, "t")) return;
  }
  run?.parentNode?.insertBefore(runOf(list, attribute(chosen) ?? ""), run);
}

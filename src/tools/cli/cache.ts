import { orThrow } from "../../session/errors.js";
import { counted } from "../../base/diagnostics/wording.js";
import { openStore } from "../../run/store.js";
import type { RunFlags } from "./flags.js";
import { optionsFrom } from "./run-options.js";
import { print, printJson } from "./terminal.js";

export async function cache(action: "show" | "clear", flags: RunFlags): Promise<number> {
  const { cache: folder } = optionsFrom(flags);
  const store = orThrow(await openStore(typeof folder === "string" ? folder : undefined)());
  try {
    if (action === "clear") orThrow(store.clear());
    const { replies, bytes } = orThrow(store.size());
    if (flags.json) await printJson({ ok: true, path: store.place, replies, bytes, diagnostics: [] });
    else await print(`${store.place}\n${counted(replies, "reply", "replies")}, ${(bytes / 1e6).toFixed(1)} MB\n`);
    return 0;
  } finally {
    store.close();
  }
}

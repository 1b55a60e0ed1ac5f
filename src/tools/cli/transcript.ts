import type { ProgressEvent } from "../../session/progress.js";
import { inert } from "../../base/diagnostics/render.js";
import { describeOrigin } from "../../base/text/place.js";
import { PALETTE, say } from "./terminal.js";

/** Prints each call whole when it ends, so that calls in parallel do not mingle. */
export function transcript(): (event: ProgressEvent) => void {
  const open = new Map<number, string[]>();
  const part = (heading: string, text: string): string =>
    `${PALETTE.faint(`├ ${inert(heading)}`)}\n${inert(text).replace(/^/gm, `${PALETTE.faint("│")} `)}`;
  return (event) => {
    if (event.type === "call") {
      const { call, file, line, origin, prompt, instruction } = event;
      const title = `┌ call ${call}: M at ${file}:${line}${origin ? `, on ${describeOrigin(origin)}` : ""}`;
      open.set(call, [PALETTE.faint(inert(title)), part("prompt", prompt + instruction)]);
    }
    const parts = "call" in event ? open.get(event.call) : undefined;
    if (parts === undefined) return;
    if (event.type === "request" && event.repairs !== null) parts.push(part("asked again, because", event.repairs));
    if (event.type === "reply") parts.push(part(event.cutOff ? "reply, cut off at its cap" : "reply", event.text));
    if (event.type === "failure") parts.push(part("the request failed", event.message));
    if (event.type !== "done") return;
    if (event.outcome === "cached") {
      const { value } = event;
      parts.push(part("reply, from the cache", typeof value === "string" ? value : JSON.stringify(value)));
    }
    open.delete(event.call);
    say([...parts, PALETTE.faint(`└ ${event.outcome}`), ""].join("\n"));
  };
}

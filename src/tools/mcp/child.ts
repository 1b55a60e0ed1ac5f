import { once } from "node:events";
import type { ChildMessage, Order } from "./messages.js";
import { perform } from "./perform.js";

/** The life of a tool call's process: one order comes as a message, and SIGTERM or a lost parent cancels it. */
export async function serveOneOrder(): Promise<void> {
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  const [order] = (await once(process.on("disconnect", cancel).on("SIGTERM", cancel), "message")) as [Order];
  const send = (message: ChildMessage): Promise<unknown> =>
    new Promise((sent) => process.send?.(message, undefined, {}, sent));
  // Relative paths, in the call and in its citations, start at the first folder.
  if (order.folders[0] !== undefined) process.chdir(order.folders[0]);
  await send({ type: "verdict", verdict: await perform(order, controller.signal, (message) => void send(message)) });
}

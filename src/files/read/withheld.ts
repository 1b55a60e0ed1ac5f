import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import type { Found } from "./found.js";
import type { Reading } from "./reading.js";
import { holdsPrivateKey } from "./secrets.js";

class HoldsKey extends Fault {}

/** What is read may be sent to a model. Only a user may choose to send a key, and only by naming its file. */
export function refuseIfKey({ path, content, isNamed }: Found, text: string, reading: Reading): void {
  if (content.kind === "held" || (isNamed && reading.options.mayRead === undefined)) return;
  if (holdsPrivateKey(text))
    throw new HoldsKey(error("input/forbidden", `${path} holds a private key, so it may not be read here`));
}

/** Gives nothing, and lists the file, when `read` finds a private key in one that was not named. */
export async function unlessKey<A>(file: Found, reading: Reading, read: () => Promise<A>): Promise<A | undefined> {
  try {
    return await read();
  } catch (thrown) {
    if (!(thrown instanceof HoldsKey) || file.isNamed) throw thrown;
    reading.skip(file.path, "privateKey");
    return undefined;
  }
}

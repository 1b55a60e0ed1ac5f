import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A reply is stored under its server's address, so the stored ones answer only at this one. */
const PORT = 28_613;

export const SERVER = ["--base-url", `http://127.0.0.1:${PORT}/v1`, "--model", "simulated", "--window", "2048"];

/** Makes a simulated server answer at that address too. */
export async function atStoredAddress({ url }: { url: string }) {
  const sockets = new Set();
  const relay = createServer((near) => {
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => undefined));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(PORT, "127.0.0.1"), "listening");
  return async () => {
    for (const socket of sockets) socket.destroy();
    await once(relay.close(), "close");
  };
}

export const BATCHED = 'let main = range 0 5 |> map (λn. M "q{{n}}")';

export const flagsIn = (help: string) => [...new Set(help.match(/(?<=^ +(-\w, )?)--[a-z-]+/gm))];

/** The names with a capital that an index exports. */
export const typesIn = (index: string) => [...new Set(index.match(/\b[A-Z]\w+/g))];

import { Agent, EnvHttpProxyAgent, getGlobalDispatcher, setGlobalDispatcher, type Dispatcher } from "undici";
import { CannotOpen } from "./opened-model.js";

/** To a proxy these would mean its own machine. */
const THIS_MACHINE = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"];

/** Connections to a server, through the proxy that the environment names for it, if any. */
export function dispatcherFor(url: string, options: Agent.Options = {}): Dispatcher {
  const [httpProxy, httpsProxy] = [proxyIn("HTTP_PROXY"), proxyIn("HTTPS_PROXY")];
  if ((httpProxy === "" && httpsProxy === "") || THIS_MACHINE.includes(new URL(url).hostname))
    return new Agent(options);
  // Proxies commonly refuse a tunnel to any port but 443, so plain HTTP is forwarded.
  const proxied = { ...options, httpProxy, httpsProxy, proxyTunnel: false };
  return withoutWarnings(() => new EnvHttpProxyAgent(proxied));
}

/** For a library that calls the global `fetch`, and takes no dispatcher. */
export async function withProxy<T>(url: string, work: () => Promise<T>): Promise<T> {
  const [usual, proxied] = [getGlobalDispatcher(), dispatcherFor(url)];
  if (proxied instanceof Agent) return work();
  setGlobalDispatcher(proxied);
  try {
    return await work();
  } finally {
    if (getGlobalDispatcher() === proxied) setGlobalDispatcher(usual);
  }
}

function proxyIn(variable: string): string {
  const given = (process.env[variable.toLowerCase()] || process.env[variable])?.trim() ?? "";
  return given === "" || given.includes("://") ? given : `http://${given}`;
}

/** undici announces that the class is experimental, which is nothing that a user can act on. */
function withoutWarnings(make: () => Dispatcher): Dispatcher {
  const emitWarning: unknown = Reflect.get(process, "emitWarning");
  process.emitWarning = () => {};
  try {
    return make();
  } catch {
    // The address is not quoted, because it may hold a password.
    throw new CannotOpen("input/proxy", "HTTPS_PROXY or HTTP_PROXY is not the URL of an http or https proxy", {
      hint: "it looks like http://proxy.example:3128",
    });
  } finally {
    Reflect.set(process, "emitWarning", emitWarning);
  }
}

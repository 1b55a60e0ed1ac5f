import { CannotOpen, type OpenedModel } from "../opened-model.js";
import type { ModelSettings } from "../settings.js";
import { OPENAI_HOST, parseAddress } from "./address.js";
import { Connection } from "./connection.js";
import { Dialect } from "./dialect.js";
import { discover } from "./discover.js";
import { PROVIDERS } from "./providers.js";
import { Requester, type Carrier } from "./requester.js";
import { sizesOf } from "./sizes.js";

const DEFAULT_TIMEOUT_SECONDS = 600;

export async function openServerModel(settings: ModelSettings, carrier?: Carrier): Promise<OpenedModel> {
  const address = parseAddress(settings.baseUrl, settings.apiKey);
  if (settings.purpose === "run" && address.host === OPENAI_HOST && address.authorization === undefined) {
    throw new CannotOpen("input/no-key", "a model of OpenAI's needs an API key, and none is set", {
      hint: "set OPENAI_API_KEY, or give --base-url for another server, or give a .gguf file as --model",
    });
  }
  const connection = new Connection(address);
  try {
    const discovery = await discover(connection, settings);
    const { name, profile } = discovery;
    const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, requestFields = {} } = settings;
    const dialect = new Dialect(name, profile, requestFields);
    const { thinks } = dialect.thinking;
    const sizes = await sizesOf(discovery, settings, thinks);
    const post: Carrier = (body, { signal }) => connection.complete(body, timeoutSeconds, signal);
    const requester = new Requester(address, profile, dialect, sizes, carrier ?? post);
    const fields = Object.entries(requestFields).toSorted(([a], [b]) => (a < b ? -1 : 1));
    return {
      name,
      identity: JSON.stringify({
        server: address.baseUrl,
        model: name,
        weights: profile.weights,
        fields: fields.length > 0 ? fields : undefined,
      }),
      window: sizes.window,
      chatOverhead: sizes.chatOverhead,
      concurrency: profile.slots,
      thinks,
      get thinkingRoom(): number {
        return settings.thinkingRoom ?? (dialect.thinking.thinks ? sizes.thinkingRoom : 0);
      },
      readsO200k: profile.kind === "openai" && /^(ft:)?(gpt-4o|gpt-4\.|gpt-[5-9]|o\d)/.test(name),
      // Ollama passes a model tagged "cloud" on to a paid service.
      free: PROVIDERS[profile.kind].isLocal === true && !(profile.kind === "ollama" && name.endsWith("cloud")),
      complete: (request) => requester.complete(request),
      close: () => connection.close(),
    };
  } catch (cause) {
    await connection.close();
    throw cause;
  }
}

import type { JsonSchema, RequestContent } from "../../base/model.js";
import { withoutLargeBounds } from "../schema-bounds.js";
import { alwaysThinks } from "../thinking.js";
import type { Complaint } from "./complaint.js";
import { messagesOf, NO_THINKING, type Profile } from "./profile.js";

export type RequestBody = Readonly<Record<string, unknown>>;

const EFFORTS = ["none", "minimal", "low"];
const CAP_FIELDS = ["max_tokens", "max_completion_tokens"];
const UNSUPPORTED =
  /unsupported|not supported|unknown|unrecognized|unexpected|not permitted|not allowed|extra_forbidden/;
const ABOUT_SCHEMA = /response.format|schema|grammar|structured.output|guided|handle the requested parameters/;

/** What is sent to one server. Refusals only ever take choices away, so adapting comes to an end. */
export class Dialect {
  /** Parameters, and as `name=value` single values, that the server has refused. */
  private readonly refused = new Set<string>();
  private asksNotToThink: boolean;

  constructor(
    private readonly model: string,
    private readonly profile: Profile,
  ) {
    this.asksNotToThink = profile.kind === "vllm" || profile.kind === "llama.cpp";
  }

  get thinks(): boolean {
    const { kind, leastEffort, parameters } = this.profile;
    // OpenRouter does not say which models let their reasoning be switched off.
    if (kind === "openrouter") return parameters?.includes("reasoning") ?? false;
    return alwaysThinks(this.model) || (leastEffort !== undefined && leastEffort !== "none");
  }

  bodyFor(request: RequestContent): RequestBody {
    const { schema, cap, temperature } = request;
    const { kind, parameters } = this.profile;
    const format = schema && responseFormat(schema);
    const effort = this.effort();
    const optional = {
      temperature: kind === "openai" && effort !== undefined && effort !== "none" ? undefined : temperature,
      response_format: format && !this.refused.has(choice("response_format", format)) ? format : undefined,
      reasoning_effort: effort,
      chat_template_kwargs: this.asksNotToThink ? NO_THINKING : undefined,
      reasoning: parameters?.includes("reasoning") ? { effort: "none" } : undefined,
    };
    const sent = Object.entries(optional).filter(
      ([name, value]) => value !== undefined && !this.refused.has(name) && (parameters?.includes(name) ?? true),
    );
    const routing = {
      plugins: [{ id: "context-compression", enabled: false }],
      provider: { require_parameters: true },
    };
    return {
      model: this.model,
      messages: messagesOf(request),
      [this.capField()]: cap,
      ...Object.fromEntries(sent),
      ...(kind === "openrouter" ? routing : {}),
    };
  }

  /**
   * Stops sending what the complaint is about, and names it. It looks at the body that was sent, not at what would
   * be sent now, because several requests in flight all get the same complaint.
   */
  adapt(sent: RequestBody, { status, clues }: Complaint): string | undefined {
    const isBadRequest = status === 400 || status === 422;
    const named = (name: string): boolean => isBadRequest && name in sent && clues.includes(name);

    const firstCap = this.firstCapField();
    if (named(firstCap) && UNSUPPORTED.test(clues)) return this.refuse(firstCap);
    if ("reasoning_effort" in sent && isBadRequest && /reasoning.effort|think/.test(clues) && !named("temperature")) {
      const onlyThisValue = /unsupported.value|supported values|should be|must be/.test(clues);
      this.refuse(onlyThisValue ? choice("reasoning_effort", sent["reasoning_effort"]) : "reasoning_effort");
      return "reasoning_effort";
    }
    const plain = ["temperature", "chat_template_kwargs", "reasoning"].find(named);
    if (plain !== undefined) return this.refuse(plain);
    // llama.cpp and Ollama answer 500 to a schema that they cannot compile, and OpenRouter 404.
    if ("response_format" in sent && [400, 404, 422, 500, 501].includes(status) && ABOUT_SCHEMA.test(clues)) {
      const onlyThisSchema = status === 500 || /invalid (json )?schema|grammar/.test(clues);
      this.refuse(onlyThisSchema ? choice("response_format", sent["response_format"]) : "response_format");
      return "response_format";
    }
    return undefined;
  }

  /** An unknown server gets no switch for reasoning until its model is seen to reason. True if that is worth a try. */
  tryWithoutThinking(sent: RequestBody): boolean {
    if (this.profile.kind !== "other" || this.thinks) return false;
    this.asksNotToThink = true;
    return !("chat_template_kwargs" in sent) && !this.refused.has("chat_template_kwargs");
  }

  private refuse(what: string): string {
    this.refused.add(what);
    return what;
  }

  private firstCapField(): string {
    return this.profile.kind === "openai" ? "max_completion_tokens" : "max_tokens";
  }

  /** A cap is always sent under one name or the other, since budgets rest on it. */
  private capField(): string {
    const first = this.firstCapField();
    return this.refused.has(first) ? (CAP_FIELDS.find((name) => name !== first) ?? first) : first;
  }

  private effort(): string | undefined {
    const least = this.profile.leastEffort;
    if (least === undefined) return undefined;
    return EFFORTS.slice(EFFORTS.indexOf(least)).find((level) => !this.refused.has(choice("reasoning_effort", level)));
  }
}

function choice(name: string, value: unknown): string {
  return `${name}=${JSON.stringify(value)}`;
}

function responseFormat(schema: JsonSchema): object {
  return { type: "json_schema", json_schema: { name: "reply", strict: true, schema: withoutLargeBounds(schema) } };
}

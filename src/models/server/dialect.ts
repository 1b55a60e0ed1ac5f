import type { JsonSchema, RequestContent } from "../../base/model.js";
import { CannotOpen } from "../opened-model.js";
import { BOUNDS, withoutLargeBounds } from "../schema-bounds.js";
import type { Complaint } from "./complaint.js";
import { messagesOf, type Profile } from "./profile.js";
import { PROVIDERS, type Provider } from "./providers.js";
import { ThinkingSwitches } from "./thinking-switches.js";
import type { RequestBody } from "./request-body.js";

const CAP_FIELDS = ["max_tokens", "max_completion_tokens"];

/** The plan, the budget or the reading of a reply rests on these. */
const OWN_FIELDS = ["model", "messages", "stream", "n", ...CAP_FIELDS];

const UNSUPPORTED =
  /unsupported|not supported|unknown|unrecognized|unexpected|not permitted|not allowed|extra_forbidden/;
const ABOUT_SCHEMA = /response.format|schema|grammar|structured.output|guided|handle the requested parameters/;

/** What is sent to one server. Refusals only ever take choices away, so adapting comes to an end. */
export class Dialect {
  readonly thinking: ThinkingSwitches;
  private readonly provider: Provider;
  /** Parameters, and as JSON single schemas, that the server has refused. */
  private readonly refused = new Set<string>();
  private refusedKeywords: readonly string[];

  constructor(
    private readonly model: string,
    private readonly profile: Profile,
    /** The user's own fields. They override ours, and are never given up. */
    private readonly given: RequestBody = {},
  ) {
    const own = OWN_FIELDS.find((name) => name in given);
    if (own !== undefined)
      throw new CannotOpen("input/option", `--request-field cannot set \`${own}\`, which lamrun must choose itself`, {
        hint: CAP_FIELDS.includes(own) ? "give --max-reply or --thinking-room" : "leave it out",
      });
    this.provider = PROVIDERS[profile.kind];
    this.refusedKeywords = this.provider.refusedKeywords ?? [];
    this.thinking = new ThinkingSwitches(model, profile, given);
  }

  bodyFor(request: RequestContent): RequestBody {
    const { schema, cap, temperature } = request;
    const { kind, parameters } = this.profile;
    const format = schema && responseFormat(withoutLargeBounds(schema, this.refusedKeywords));
    const switches = this.thinking.fields;
    const effort = this.given["reasoning_effort"] ?? switches["reasoning_effort"] ?? "none";
    const optional = {
      temperature: kind === "openai" && effort !== "none" ? undefined : temperature,
      response_format: format && !this.refused.has(JSON.stringify(format)) ? format : undefined,
    };
    const taken = Object.entries(optional).filter(
      ([name]) => !this.refused.has(name) && (parameters?.includes(name) ?? true),
    );
    const body = {
      model: this.model,
      messages: messagesOf(request),
      [this.capField()]: cap,
      ...Object.fromEntries(taken),
      ...switches,
      ...this.provider.fields,
      ...this.given,
    };
    return Object.fromEntries(
      Object.entries<unknown>(body).filter(([, value]) => value !== undefined && value !== null),
    );
  }

  /** The field of the user's own that a complaint names. */
  givenFieldIn({ clues, status }: Complaint): string | undefined {
    const words = clues.split(/\W+/);
    const isNamed = (name: string): boolean => this.given[name] !== null && words.includes(name.toLowerCase());
    return isBadRequest(status) ? Object.keys(this.given).find(isNamed) : undefined;
  }

  /**
   * Stops sending what the complaint is about, and names it. It looks at the body that was sent, not at what would
   * be sent now, because several requests in flight all get the same complaint.
   */
  adapt(sent: RequestBody, { status, clues }: Complaint): string | undefined {
    const named = (name: string): boolean => isBadRequest(status) && name in sent && clues.includes(name);
    const firstCap = this.firstCapField();
    if (named(firstCap) && UNSUPPORTED.test(clues)) return this.refuse(firstCap);
    if (named("temperature")) return this.refuse("temperature");
    const aboutSchema = this.adaptSchema(sent, status, clues);
    if (aboutSchema !== undefined || !isBadRequest(status)) return aboutSchema;
    return this.thinking.adapt(sent, clues) ?? this.thinking.withdrawGuess(sent);
  }

  /** It gives up the least that may do: the bounds, this one schema, or all schemas. */
  private adaptSchema(sent: RequestBody, status: number, clues: string): string | undefined {
    // llama.cpp and Ollama answer 500 to a schema that they cannot compile, and OpenRouter 404.
    if (!("response_format" in sent) || ![400, 404, 422, 500, 501].includes(status)) return undefined;
    const format = JSON.stringify(sent["response_format"]);
    const bound = BOUNDS.find(
      (name) => new RegExp(`"${name}":[-\\d]`).test(format) && clues.includes(name.toLowerCase()),
    );
    if (bound !== undefined) {
      this.refusedKeywords = BOUNDS;
      return bound;
    }
    if (!ABOUT_SCHEMA.test(clues)) return undefined;
    const isOnlyThis = status === 500 || /invalid (json )?schema|grammar|recursi|too complex/.test(clues);
    this.refuse(isOnlyThis ? format : "response_format");
    return "response_format";
  }

  private refuse(what: string): string {
    this.refused.add(what);
    return what;
  }

  private firstCapField(): string {
    return this.provider.capField ?? "max_tokens";
  }

  /** A cap is always sent under one name or the other, since budgets rest on it. */
  private capField(): string {
    const first = this.firstCapField();
    return this.refused.has(first) ? (CAP_FIELDS.find((name) => name !== first) ?? first) : first;
  }
}

function isBadRequest(status: number): boolean {
  return status === 400 || status === 422;
}

function responseFormat(schema: JsonSchema): object {
  return { type: "json_schema", json_schema: { name: "reply", strict: true, schema } };
}

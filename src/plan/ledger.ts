import type { Span } from "../base/diagnostics/diagnostic.js";
import { Fault, impossible } from "../base/diagnostics/fault.js";
import type { Question } from "../machine/step/outcome.js";
import type { RowMemory } from "../machine/step/row-memory.js";
import {
  basePrice,
  counterOf,
  dollars,
  priceAt,
  thinkingRoomOf,
  type ModelSet,
  type SizedModel,
} from "../machine/replies/models.js";
import { CallSpecCache, type CallSpec } from "../machine/replies/call-spec.js";
import { countO200k, digitSaving } from "../base/text/counter.js";
import { Text } from "../base/text/text.js";
import { tokensOf } from "../base/text/tokens.js";
import type { Joiner } from "../machine/values/join.js";
import { added, scaled, sized, without, type Size } from "../machine/values/linear.js";
import { SEAM, tokenRange } from "../machine/values/size.js";
import { isKnown, sumOf, type AnyText, type Interval } from "../machine/values/unknown.js";
import type { Value } from "../machine/values/value.js";
import { amountOf, billAt, NOTHING, oneOf, type Amounts, type Bill } from "./bill.js";
import type { Exploration } from "./exploration.js";
import { overflowOf, worse, type Overflow } from "./overflow.js";
import { unknownReply } from "./reply.js";

/** A call's key in the cache, and its reply if that is there. */
export type Recall = ((spec: CallSpec, prompt: Text) => { readonly key: string; readonly value: Value | undefined }) & {
  readonly rows?: (models: ModelSet, spare: RowMemory["spare"]) => RowMemory;
};

export interface Site {
  readonly span: Span;
  readonly models: Set<SizedModel>;
  /** The longest first request. */
  largestPrompt: number;
  /** The call that has the least room, and the one that is furthest over its room. */
  tightest: CallSpec;
  overflow: Overflow | undefined;
}

export interface Answer {
  readonly reply: Value;
  readonly bill: Bill;
  readonly mayOverflow: boolean;
}

type Circumstances = Pick<Exploration, "isSure" | "catchesOverflow" | "isRetrying" | "scopes">;

/** What a run that succeeds is sure to send. With a cache, calls that are alike go once. */
export interface Unavoidable {
  calls: number;
  tokens: number;
  cost: number;
}

/** o200k reads up to three digits as one token, where we count three. */
const DIGITS_A_TOKEN = 3;

/** Prices each question of a plan, and checks that it fits the window. */
export class Ledger {
  readonly sites = new Map<Span, Site>();
  readonly unavoidable: Unavoidable = { calls: 0, tokens: 0, cost: 0 };
  asked = 0;
  /** Calls that the cache answered. */
  recalled = 0;
  private readonly book: CallSpecCache | undefined;
  private readonly counted = new Set<string>();
  private hasLostCount = false;

  constructor(
    models: ModelSet | undefined,
    private readonly joiner: Joiner,
    private readonly retries: number,
    private readonly recall?: Recall,
  ) {
    this.book = models && new CallSpecCache(models);
  }

  /** A bad option is a `Fault`, and so is a known prompt that is too long, where the program catches that. */
  answer(question: Question, { isSure, catchesOverflow, isRetrying, scopes }: Circumstances): Answer {
    const { asker, prompt } = question;
    this.asked++;
    const candidates = this.book?.specsOf(asker) ?? impossible("a question with no model");
    let mayOverflow = false;
    const answers = candidates.map((spec) => {
      const site = this.siteFor(question, spec);
      const over = overflowOf(question, spec, isSure && candidates.length === 1);
      if (over && catchesOverflow && prompt.kind === "text" && candidates.length === 1) throw new Fault(over.explain());
      if (over && !catchesOverflow) site.overflow = worse(site.overflow, over);
      mayOverflow ||= over !== undefined;
      if (!isRetrying) noteSizes(site, spec, prompt);
      const stored = this.storedFor(question, spec, isSure);
      if (stored?.value !== undefined) {
        this.recalled++;
        return { reply: stored.value, bill: NOTHING };
      }
      const bill = this.billFor(site, spec, prompt);
      // A prompt that holds a reply may turn out to be one that the cache has.
      const isUncached = this.recall === undefined || spec.model.model.identity === undefined || stored !== undefined;
      if (isSure && !over && isUncached && candidates.length === 1) this.count(stored?.key, bill.total);
      return { reply: unknownReply(spec, scopes), bill };
    });
    return {
      reply: answers.map(({ reply }) => reply).reduce((a, b) => this.joiner.join(a, b)),
      bill: oneOf(answers.map(({ bill }) => bill)),
      mayOverflow,
    };
  }

  private storedFor({ asker, prompt }: Question, spec: CallSpec, isSure: boolean): ReturnType<Recall> | undefined {
    const isKnownCall = prompt.kind === "text" && asker.options.every(isKnown);
    const isSample = spec.options.temperature > 0;
    // A sample's key counts the like ones before it, so after one that a run may not take the keys are not known.
    this.hasLostCount ||= isSample && !(isSure && isKnownCall);
    return isKnownCall && !(isSample && this.hasLostCount) ? this.recall?.(spec, prompt) : undefined;
  }

  private count(key: string | undefined, { inputTokens, cost }: Amounts): void {
    if (key !== undefined && this.counted.has(key)) return;
    if (key !== undefined) this.counted.add(key);
    this.unavoidable.calls++;
    this.unavoidable.tokens += inputTokens.min;
    this.unavoidable.cost += cost.min;
  }

  private siteFor({ span }: Question, spec: CallSpec): Site {
    const site = this.sites.get(span) ?? {
      span,
      models: new Set(),
      largestPrompt: 0,
      tightest: spec,
      overflow: undefined,
    };
    this.sites.set(span, site);
    site.models.add(spec.model);
    return site;
  }

  private billFor(site: Site, spec: CallSpec, prompt: AnyText): Bill {
    const { contract, model } = spec;
    const { overhead, repair, firstCap } = contract;
    // Only a reply with a shape is asked for again under the full cap.
    const cap = contract.layout === undefined ? firstCap : contract.cap;
    const price = model.price ?? { input: 0, output: 0 };
    const requests = this.retries + 2;
    const thinking = thinkingRoomOf(model);
    const { min, max } = sentTokens(prompt, spec);
    const least = Math.min(max, leastRead(prompt, min, model)) + leastInstruction(spec);
    // What a prompt shares with others matters only where it is one of many that are planned as one.
    const sent = without(
      sized(max, prompt.kind === "text?" ? prompt.line : undefined),
      ({ kind }) => kind !== undefined,
    );
    const input = added([sent], overhead);
    const highest = priceAt(price, input.most + repair);
    const priced = (tokens: Size, output: number): Size =>
      added([scaled(tokens, dollars(highest, 1, 0))], dollars(highest, 0, output + thinking));
    return billAt(site, {
      calls: { min: 1, max: 1 },
      inputTokens: amountOf(least, input),
      outputTokens: { min: 0, max: firstCap + thinking },
      cost: amountOf(dollars(basePrice(price), least, 0), priced(input, firstCap)),
      worstRequests: { min: 0, max: requests },
      worstTokens: amountOf(0, scaled(added([input], repair + cap + thinking), requests)),
      worstCost: amountOf(0, scaled(priced(added([input], repair), cap), requests)),
    });
  }
}

function noteSizes(site: Site, spec: CallSpec, prompt: AnyText): void {
  site.largestPrompt = Math.max(site.largestPrompt, sentTokens(prompt, spec).max + spec.contract.overhead);
  if (spec.contract.room < site.tightest.contract.room) site.tightest = spec;
}

/** A prompt that does not fit is never sent. */
function sentTokens(prompt: AnyText, { contract, model }: CallSpec): Interval {
  const { min, max } = tokenRange(prompt, model.counter);
  const room = Math.max(0, contract.room);
  return { min: Math.min(min, room), max: Math.min(max, room) };
}

/** Our count errs on the high side, so the least that a model reads can be lower. */
function leastRead(prompt: AnyText, tokens: number, { counter, model }: SizedModel): number {
  if (counter !== counterOf(model)) return 0;
  if (counter !== countO200k) return tokens;
  if (prompt.kind === "text") return tokens - digitSaving(prompt.toString());
  const held = sumOf(prompt.holds ?? [], (part) => tokensOf(part, counter) - digitSaving(part.toString()) - 2 * SEAM);
  return Math.max(held, Math.floor(tokens / DIGITS_A_TOKEN));
}

const instructions = new WeakMap<CallSpec, number>();

/** The words about the reply's shape are sure to be read too, unless a reply can change them. */
function leastInstruction(spec: CallSpec): number {
  const { contract, model, options } = spec;
  if (options.isCountUnknown) return 0;
  const least =
    instructions.get(spec) ?? leastRead(Text.of(contract.instruction), model.counter(contract.instruction), model);
  instructions.set(spec, least);
  return Math.max(0, least - 2 * SEAM);
}

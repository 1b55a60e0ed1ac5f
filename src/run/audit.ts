import { warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { grouped } from "../base/diagnostics/wording.js";
import type { Model } from "../base/model.js";
import { thinkingRoomOf } from "../machine/replies/models.js";
import { isWithinCap } from "../machine/replies/server-count.js";
import type { Conversation } from "./conversation.js";
import type { Response } from "./request.js";

/** Tokenizers that are alike still differ by this much, and it is not worth a warning. */
const TOLERANCE = 1.05;

/** Checks what the plan assumed against what the models report. */
export class Audit {
  /** For each model that has read more tokens than we counted, the request where it did so by most. */
  private readonly excesses = new Map<Model, { name: string; counted: number; reported: number }>();
  private lateThinking: Diagnostic | undefined;
  private longReply: Diagnostic | undefined;

  get warnings(): Diagnostic[] {
    const miscounts = [...this.excesses.values()]
      .filter(({ counted, reported }) => reported > counted * TOLERANCE)
      .map(({ name, counted, reported }) =>
        warning(
          "model/token-count",
          `${name} reported ${grouped(reported)} tokens for a prompt that lamrun counted as ${grouped(counted)}`,
          {
            notes: ["the plan's tokens and cost may be too low by as much; the bill uses the model's figures"],
            hint: "if a prompt overflows, give a smaller --window",
          },
        ),
      );
    return [...miscounts, this.lateThinking, this.longReply].filter((found) => found !== undefined);
  }

  /** The most that the model may read in a call's next request, by all that it has reported so far. */
  mostInput({ spec, inputTokens }: Conversation): number {
    const excess = this.excesses.get(spec.model.model);
    return excess ? Math.ceil((inputTokens * excess.reported) / excess.counted) : inputTokens;
  }

  check(call: Conversation, response: Response): void {
    const { model, name, counter } = call.spec.model;
    const reported = response.usage?.inputTokens ?? 0;
    if (reported > this.mostInput(call) && call.inputTokens > 0)
      this.excesses.set(model, { name, counted: call.inputTokens, reported });

    const room = thinkingRoomOf(call.spec.model);
    if (room > call.sentRoom)
      this.lateThinking ??= warning("model/thinks", `${name} turned out to think before it answers`, {
        notes: [`requests then got ${grouped(room)} more tokens, which the limits count, but the plan did not`],
        hint: `give --thinking-room ${room}, so that the plan counts them, or switch its thinking off with --request-field`,
      });

    const { cap } = call.spec.contract;
    // With room for thinking, a long reply counts as cut off.
    if (this.longReply || response.kind !== "reply" || response.cutOff || call.sentRoom > 0) return;
    if (isWithinCap(response.text, call.spec, (response.usage?.outputTokens ?? Infinity) <= cap)) return;
    const tokens = counter(response.text);
    this.longReply = warning(
      "model/long-reply",
      `a reply from ${name} has ${grouped(tokens)} tokens by lamrun's count, though its cap was ${grouped(cap)}`,
      { notes: ["it was kept, but a prompt that holds it may be longer than the plan said"] },
    );
  }
}

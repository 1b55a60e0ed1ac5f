import { alwaysThinks } from "../thinking.js";
import type { RequestBody } from "./request-body.js";
import type { Profile } from "./profile.js";
import { EVERY_SWITCH, PROVIDERS, type Switches } from "./providers.js";

/** How a complaint names each field. One name begins another, so the order matters. */
const NAMES: Readonly<Record<string, RegExp>> = {
  chat_template_kwargs: /chat_template_kwargs/,
  reasoning_effort: /reasoning.effort/,
  thinking: /thinking/,
  reasoning: /reasoning/,
};

const NO_SUCH_FIELD =
  /unknown (name|field|parameter)|unrecognized|unexpected|extra_forbidden|not permitted|unsupported.parameter|is unsupported|does not support (thinking|reasoning)/;

const IS_OFF = /"(none|disabled)"|false/;

/** Asks a model to think as little as it can, and learns whether it thinks all the same. */
export class ThinkingSwitches {
  /** The values that have not been refused. */
  private left: Switches;
  private isSeenToThink: boolean;
  /** The fields that are sent to an unknown server on the chance that it heeds one. */
  private guessed: readonly string[] = [];
  private hasGuessed: boolean;
  private hasGuessWorked = false;

  constructor(
    model: string,
    private readonly profile: Profile,
    /** The user's own fields, which stand in for all of ours. */
    private readonly given: RequestBody,
  ) {
    this.isSeenToThink = alwaysThinks(model) || profile.mustThink === true;
    this.hasGuessed = Object.keys(NAMES).some((name) => name in given);
    this.left = this.hasGuessed ? {} : (profile.switches ?? PROVIDERS[profile.kind].switches(model));
  }

  get fields(): RequestBody {
    return Object.fromEntries(Object.entries(this.left).flatMap(([name, [least]]) => (least ? [[name, least]] : [])));
  }

  get thinks(): boolean {
    const sent = { ...this.fields, ...this.given };
    const isOn = (name: string): boolean => Boolean(sent[name]) && !IS_OFF.test(JSON.stringify(sent[name]));
    // A template's arguments may be about anything.
    const isAsked = Object.keys(NAMES).some((name) => name !== "chat_template_kwargs" && isOn(name));
    return this.isSeenToThink || isAsked;
  }

  /** Notes that thinking cost a request its answer. True when there is now a switch that the request did not have. */
  noteStarved(sent: RequestBody): boolean {
    this.isSeenToThink = true;
    if (this.profile.kind === "other" && !this.hasGuessed) {
      this.hasGuessed = true;
      this.guessed = Object.keys(EVERY_SWITCH).filter((name) => !(name in this.left));
      this.left = { ...EVERY_SWITCH, ...this.left };
    }
    return Object.keys(this.fields).some((name) => !(name in sent));
  }

  noteTaken(sent: RequestBody): void {
    if (this.guessed.some((name) => name in sent)) this.hasGuessWorked = true;
  }

  /** Stops sending the switch that a bad request is about, and names it. */
  adapt(sent: RequestBody, clues: string): string | undefined {
    const ours = Object.keys(NAMES).filter((name) => name in sent && name in this.left);
    const name =
      ours.find((one) => NAMES[one]?.test(clues)) ?? (/think|reasoning|effort/.test(clues) ? ours[0] : undefined);
    if (name === undefined) return undefined;
    const supported = /supported values are:? (.*)/.exec(clues)?.[1];
    const mayWork = (value: unknown): boolean =>
      JSON.stringify(value) !== JSON.stringify(sent[name]) &&
      (typeof value !== "string" || (supported?.includes(value) ?? true));
    this.left = { ...this.left, [name]: NO_SUCH_FIELD.test(clues) ? [] : (this.left[name] ?? []).filter(mayWork) };
    return name;
  }

  /** A server may refuse a guess without saying which field it means. */
  withdrawGuess(sent: RequestBody): string | undefined {
    const suspect = this.hasGuessWorked ? undefined : this.guessed.find((name) => name in sent);
    if (suspect !== undefined)
      this.left = { ...this.left, ...Object.fromEntries(this.guessed.map((name) => [name, []])) };
    return suspect;
  }
}

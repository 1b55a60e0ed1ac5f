import { present } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";
import { lookUp } from "../step/environment.js";
import { showPattern } from "../../language/types/show-pattern.js";
import type { Term } from "../../language/types/term.js";
import { isoDate } from "../values/date.js";
import { isoTime } from "../values/time.js";
import type { List } from "../values/list.js";
import type { Closure, Environment, Value } from "../values/value.js";
import * as P from "./phrase.js";

/** How much is printed before the rest becomes `…`. */
export interface Detail {
  readonly nodes: number;
  readonly items: number;
  readonly characters: number;
}

export interface Names {
  /** The definition that a function comes from, and the arguments that it has taken since. */
  readonly originOf: (closure: Closure) => { readonly name: string; readonly taken: readonly Value[] } | undefined;
  /** A short name for a function that `Y` is applied to. */
  readonly abbreviate: (closure: Closure) => string | undefined;
}

/** The first parts of a term, which the machine has worked on. The last of them is where it is working now. */
export interface Done {
  readonly count: number;
  readonly at: (position: number) => P.Phrase;
}

/** Prints terms and values as source, with each bound variable replaced by its value. Its work is bounded. */
export class Printer {
  private nodesLeft: number;
  /** Above 0 under a binder that has no value yet, where a function cannot be given a name of its own. */
  private binders = 0;

  constructor(
    private readonly detail: Detail,
    private readonly names?: Names,
  ) {
    this.nodesLeft = detail.nodes;
  }

  value(value: Value): P.Phrase {
    if (typeof value !== "object") return P.literal(value);
    if (this.nodesLeft-- <= 0) return P.OMITTED;
    const all = (items: readonly Value[], dress = bare): P.Phrase[] =>
      this.some(items.length, (at) => dress(this.value(present(items[at])), at));
    switch (value.kind) {
      case "text":
        return P.atom(`"${P.escaped(value.toString(), this.detail.characters)}"`);
      case "list":
        return this.list(value);
      case "tuple":
        return P.bracketed("(", all(value.items), ")");
      case "record":
        return P.bracketed("{", all(value.items, labelled(value.names)), "}");
      case "variant":
        return P.applied(P.atom(value.tag.name), all(value.items));
      case "date":
        return P.atom(`‹${isoDate(value.items[0] as number)}›`);
      case "time":
        return P.atom(`‹${isoTime(value)}›`);
      case "file":
        return P.atom(`‹file ${this.value(present(value.items[0])).text}›`);
      case "builtin":
        return P.applied(P.atom(value.name), all(value.collected));
      case "asker":
        return asked(all(value.options, labelled(value.site.names)));
      case "Y":
        return P.atom("Y");
      case "closure": {
        const origin = this.names?.originOf(value);
        return origin ? P.applied(P.atom(origin.name), all(origin.taken)) : this.lambda(value);
      }
      case "recursive": {
        const step = this.step(value.step);
        return P.applied(value.site.file.isLibrary ? step : P.applied(P.atom("Y"), [step]), all(value.collected));
      }
      default:
        return P.atom("?");
    }
  }

  term(term: Term, environment: Environment, done?: Done): P.Phrase {
    const part = (inner: Term, at: number): P.Phrase =>
      done && at < done.count ? done.at(at) : this.term(inner, environment);
    const all = (items: readonly Term[], dress = bare): P.Phrase[] =>
      this.some(items.length, (at) => dress(part(present(items[at]), at), at), (done?.count ?? 0) - 1);
    switch (term.kind) {
      case "literal":
        return P.literal(term.value);
      case "local": {
        const value = lookUp(environment, term.binder);
        return value === undefined ? P.atom(term.binder.name) : this.value(value);
      }
      case "global":
        return P.atom(term.global.name);
      case "constructor":
        return P.atom(term.tag.name);
      case "fix":
        return P.atom("Y");
      case "K":
        return P.atom("K");
    }
    if (this.nodesLeft-- <= 0 && done === undefined) return P.OMITTED;
    switch (term.kind) {
      case "lambda":
        return this.lambda({ kind: "closure", lambda: term, environment });
      case "apply": {
        const { callee, argument, isPipe } = term;
        if (callee.kind === "fix" && argument.kind === "lambda" && this.binders === 0)
          return P.applied(P.atom("Y"), [this.step({ kind: "closure", lambda: argument, environment })]);
        return isPipe
          ? P.infix("|>", part(argument, 1), part(callee, 0))
          : P.applied(part(callee, 0), [part(argument, 1)]);
      }
      case "binary":
        return P.infix(term.operator, part(term.left, 0), part(term.right, 1));
      case "let": {
        const value = part(term.value, 0).text;
        return P.openEnded(`let ${showPattern(term.target, true)} = ${value} in ${this.under(term.body, environment)}`);
      }
      case "if": {
        const [condition, yes, no] = [term.condition, term.yes, term.no].map((inner, at) => part(inner, at).text);
        return P.openEnded(`if ${condition} then ${yes} else ${no}`);
      }
      case "match": {
        const subject = part(term.subject, 0).text;
        const arms = this.some(term.arms.length, (at) => {
          const { pattern, body } = present(term.arms[at]);
          return P.atom(`${showPattern(pattern)} -> ${this.under(body, environment)}`);
        });
        return P.openEnded(`match ${subject} with ${arms.map(({ text }) => `| ${text}`).join(" ")} end`);
      }
      case "field":
        return P.selected(part(term.record, 0), term.name);
      case "list":
        return P.bracketed("[", all(term.items), "]");
      case "tuple":
        return P.bracketed("(", all(term.items), ")");
      case "record":
        return P.bracketed("{", all(term.items, labelled(term.names)), "}");
      case "update": {
        const [record, ...fields] = all(term.items, (phrase, at) =>
          at === 0 ? phrase : labelled(term.names)(phrase, at - 1),
        );
        return P.bracketed(`{${present(record).text} with `, fields, "}");
      }
      case "M":
        return asked(all(term.items, labelled(term.names)));
      case "text": {
        const plain = (at: number): string => P.escaped(present(term.strings[at]), this.detail.characters);
        const holes = all(term.items, ({ text }, at) => P.atom(`{{${text}}}${plain(at + 1)}`));
        return P.atom(`"${plain(0)}${holes.map(({ text }) => text).join("")}"`);
      }
    }
  }

  /** A function written out, even if it has a name. */
  lambda({ lambda, environment }: Closure): P.Phrase {
    if (lambda.section !== undefined) return P.atom(`(${lambda.section})`);
    const parameters = [showPattern(lambda.parameter, true)];
    let { body } = lambda;
    for (; body.kind === "lambda" && body.section === undefined; body = body.body)
      parameters.push(showPattern(body.parameter, true));
    return P.openEnded(`λ${parameters.join(" ")}. ${this.under(body, environment)}`);
  }

  private step(step: Value): P.Phrase {
    const name = typeof step === "object" && step.kind === "closure" ? this.names?.abbreviate(step) : undefined;
    return name === undefined ? this.value(step) : P.atom(name);
  }

  private under(body: Term, environment: Environment): string {
    this.binders++;
    const { text } = this.term(body, environment);
    this.binders--;
    return text;
  }

  /** The first few of many parts, and the one at `focus` wherever it is. */
  private some(count: number, show: (at: number) => P.Phrase, focus = -1): P.Phrase[] {
    const shown: P.Phrase[] = [];
    while (shown.length < Math.min(count, this.detail.items) && (shown.length === 0 || this.nodesLeft > 0))
      shown.push(show(shown.length));
    if (focus >= shown.length) shown.push(...(focus > shown.length ? [P.OMITTED] : []), show(focus));
    return Math.max(shown.length, focus + 1) < count ? [...shown, P.OMITTED] : shown;
  }

  private list(list: List): P.Phrase {
    // Walking the cells never copies a long list, as asking for its items may.
    let rest = list;
    const items = this.some(list.length, () => {
      const { head } = rest;
      rest = rest.tail;
      return this.value(head);
    });
    if (rest.length > 0) items.splice(-1, 1, P.atom(`… ${grouped(rest.length)} more`));
    return P.bracketed("[", items, "]");
  }
}

type Dress = (phrase: P.Phrase, at: number) => P.Phrase;

const bare: Dress = (phrase) => phrase;

function labelled(names: readonly string[]): Dress {
  return ({ text }, at) => P.atom(`${names[at]} = ${text}`);
}

function asked(options: readonly P.Phrase[]): P.Phrase {
  return P.applied(P.atom("M"), options.length === 0 ? [] : [P.bracketed("{", options, "}")]);
}

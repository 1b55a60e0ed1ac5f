import { variablesOf, type Type } from "./type.js";

/** A decision that waits for a type to be known. */
export interface Undecided {
  /** The types that deciding will constrain. */
  readonly types: readonly Type[];
  /** Decides, if enough is known by now. */
  readonly attempt: () => boolean;
  /** Called if the definition ends with too little known. */
  readonly giveUp: () => never;
}

/** What inference has put off within one top-level definition. */
export class Pending {
  private undecided: Undecided[] = [];
  private readonly checks: (() => void)[] = [];
  private readonly held: Type[] = [];

  get isHolding(): boolean {
    return this.held.length > 0;
  }

  /** Keeps types from being generalised by a local `let`. */
  hold(types: readonly Type[]): void {
    this.held.push(...types);
  }

  add(undecided: Undecided): void {
    this.undecided.push(undecided);
  }

  /** Runs a check that needs every decision so far: now, or else when the definition ends. */
  whenDecided(check: () => void): void {
    this.decide();
    if (this.undecided.length === 0) check();
    else this.checks.push(check);
  }

  /** Before a local `let` is generalised. What is still open stays at one type, so that a later use can decide it. */
  holdAt(level: number): void {
    this.decide();
    for (const type of [...this.held, ...this.undecided.flatMap(({ types }) => types)])
      for (const variable of variablesOf(type)) variable.level = Math.min(variable.level, level);
  }

  finish(): void {
    this.decide();
    this.undecided[0]?.giveUp();
    for (const check of this.checks.splice(0)) check();
  }

  /** One decision can settle the type that another waits for. */
  decide(): void {
    for (let before = Infinity; this.undecided.length < before;) {
      before = this.undecided.length;
      this.undecided = this.undecided.filter(({ attempt }) => !attempt());
    }
  }
}

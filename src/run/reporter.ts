import { positionOf, type Span } from "../base/diagnostics/diagnostic.js";
import type { Asked } from "../machine/step/scheduler.js";
import type { Join, Task } from "../machine/step/task.js";
import type { CallSpec } from "../machine/replies/call-spec.js";
import { originOf } from "../base/text/place.js";
import type { Text } from "../base/text/text.js";
import { originsWithin } from "../machine/values/origin.js";
import type { Branch, Happening, RunEvent } from "./events.js";

/** Exists only when someone listens, so that `reporter?.tell(…)` otherwise builds nothing. */
export class Reporter {
  private readonly start = performance.now();
  private readonly positions = new WeakMap<Span, ReturnType<typeof positionOf>>();
  private readonly forkNumbers = new WeakMap<Join, number>();
  private forks = 0;

  constructor(private readonly listener: (event: RunEvent) => void) {}

  tell(happening: Happening): void {
    this.listener({ ...happening, time: Math.round(performance.now() - this.start) });
  }

  tellCall(call: number, { question: { span }, task }: Asked, { model, contract }: CallSpec, prompt: Text): void {
    this.tellForksAbove(task);
    const position = this.positions.get(span) ?? positionOf(span);
    this.positions.set(span, position);
    this.tell({
      type: "call",
      call,
      parent: this.branchOf(task),
      file: span.file.path,
      ...position,
      model: model.name,
      prompt: prompt.toString(),
      instruction: contract.instruction,
      ...(contract.system !== undefined && { system: contract.system }),
      origin: originOf(prompt) ?? null,
      origins: originsWithin(prompt),
    });
  }

  private tellForksAbove(task: Task): void {
    const untold: Join[] = [];
    for (let join = task.parent; join !== undefined && !this.forkNumbers.has(join); join = join.owner.parent)
      untold.push(join);
    for (const join of untold.reverse()) {
      const { label, width } = join.fork;
      this.forkNumbers.set(join, ++this.forks);
      const name = typeof label === "string" ? label : "reduce";
      this.tell({ type: "fork", fork: this.forks, parent: this.branchOf(join.owner), label: name, width });
    }
  }

  private branchOf({ parent, branch }: Task): Branch | null {
    const fork = parent && this.forkNumbers.get(parent);
    return fork === undefined ? null : { fork, index: branch };
  }
}

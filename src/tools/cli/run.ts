import { compilePath } from "../../session/check.js";
import { orThrow } from "../../session/errors.js";
import { accepted } from "../../session/program.js";
import type { Hooks } from "../../session/session.js";
import { entryOf, type Entry } from "../../machine/program/entry.js";
import { inert } from "../../base/diagnostics/render.js";
import { shownResult } from "../../files/write/text.js";
import type { RunFlags } from "./flags.js";
import { inSession, type CommandBody } from "./in-session.js";
import { showPlan } from "./show-plan.js";

export const entryAt = (path: string, name?: string): Entry => orThrow(entryOf(accepted(compilePath(path)), name));

export function run(path: string, flags: RunFlags, hooks?: Pick<Hooks, "trace">): Promise<number> {
  const work: CommandBody = async (session, delivery) => {
    const entry = entryAt(path, session.options.entry);
    delivery.checkType(entry.result);
    const value = await session.run(await session.prepare(entry), delivery.onRow);
    return {
      value,
      json: () => ({}),
      text: () => shownResult(value),
      table: () => ({ value, type: entry.result }),
    };
  };
  return inSession("run", flags, work, { title: path, ...hooks });
}

export function plan(path: string, flags: RunFlags): Promise<number> {
  const work: CommandBody = async (session) => {
    const planned = await session.plan(await session.prepare(entryAt(path, session.options.entry)));
    return { json: () => planned, text: () => showPlan(planned, session.options.batch) };
  };
  return inSession("plan", flags, work, { title: path });
}

export async function trace(path: string, flags: RunFlags): Promise<number> {
  const { tracer } = await import("../../machine/trace/tracer.js");
  // With --json, stdout holds the one object and nothing else.
  const stream = flags.json ? process.stderr : process.stdout;
  const write = (line: string): void => void stream.write(`${inert(line)}\n`);
  return run(path, flags, { trace: (job) => tracer({ job, write, width: stream.columns || undefined }) });
}

import * as E from "fp-ts/lib/Either.js";
import { askIn } from "../../ask/ask.js";
import { compileRunnable, foundAt, resultOf, type Compilation } from "../../session/check.js";
import { asLamrunError, LamrunError, orThrow } from "../../session/errors.js";
import type { ProgressEvent } from "../../session/progress.js";
import { ASK_OPTIONS } from "../../ask/options.js";
import { RUN_OPTIONS } from "../../session/options.js";
import { accepted } from "../../session/program.js";
import type { Session } from "../../session/session.js";
import { withSession } from "../../session/with-session.js";
import { importedPath } from "../../files/source-files.js";
import { entryOf } from "../../machine/program/entry.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import { resultJson } from "../../machine/values/result.js";
import { Confinement } from "./confinement.js";
import type { ChildMessage, Order, ProgramSource, Request, Verdict } from "./messages.js";
import { standardLibrary } from "../../session/standard-library.js";

/** Does one tool call. A failure is a verdict too. */
export async function perform(
  order: Order,
  signal: AbortSignal,
  tell: (message: ChildMessage) => void,
): Promise<Verdict> {
  const { request, options } = order;
  const confinement = new Confinement(order.folders);
  let done = 0;
  const onEvent = (event: ProgressEvent): void => {
    if (event.type === "plan" && request.tool !== "plan") tell({ type: "plan", plan: event.plan });
    if (event.type === "done") tell({ type: "progress", done: ++done });
  };
  try {
    if (request.tool === "check") return { ...resultOf(compiled(request.program, confinement)) };
    const purpose = request.tool === "plan" ? "plan" : "run";
    return await withSession(
      purpose,
      { ...options, signal, onEvent },
      { mayRead: confinement.mayRead, optionNames: { ...RUN_OPTIONS, ...ASK_OPTIONS } },
      async (session) => ({
        ok: true,
        ...(await resultFor(request, session, confinement)),
        ...(await session.summary()),
      }),
    );
  } catch (thrown) {
    const { diagnostics, usage, partial, missing } = asLamrunError(thrown);
    // After a bug of ours, what was spent is not known.
    return {
      ok: false,
      diagnostics,
      ...(partial !== undefined && { partial, missing }),
      ...(thrown instanceof LamrunError && { usage }),
    };
  }
}

async function resultFor(request: Request, session: Session, confinement: Confinement): Promise<object> {
  if (request.tool === "ask") {
    const { value, task, understood } = await askIn(session, request.question, request.settings);
    return { value, task, understood };
  }
  const entry = orThrow(entryOf(accepted(compiled(request.program, confinement))));
  if (entry.isPartial) {
    const details = { span: entry.main.span, hint: "take `partial` away, and mend what `check` then reports" };
    session.report([error("termination/partial", "this server runs only programs that are proved to end", details)]);
  }
  const work = await session.prepare(entry);
  return request.tool === "plan" ? session.plan(work) : { value: resultJson(await session.run(work)) };
}

function compiled({ source, path }: ProgramSource, confinement: Confinement): Compilation {
  if ((source === undefined) === (path === undefined))
    return E.left({
      diagnostics: [error("input/option", "give the program as `source` or as `path`, one of the two")],
    });
  const found = path === undefined ? E.right(foundAt("program.lam", source ?? "")) : confinement.readProgram(path);
  if (E.isLeft(found))
    return E.left({ diagnostics: [error("input/unreadable", `cannot read ${path}: ${found.left}`)] });
  return compileRunnable(
    found.right,
    (imported, importer) => confinement.readProgram(importedPath(imported, importer.path)),
    standardLibrary(),
  );
}

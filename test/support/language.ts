import * as E from "fp-ts/lib/Either.js";
import { compile } from "../../src/language/compile/compile.js";
import { entryOf } from "../../src/machine/program/entry.js";
import { firstThread, worldFor } from "../../src/machine/program/job.js";
import { bindParams } from "../../src/machine/program/params.js";
import { renderDiagnostic } from "../../src/base/diagnostics/render.js";
import { Scheduler } from "../../src/machine/step/scheduler.js";
import { modelSet } from "../../src/machine/replies/models.js";
import { sourceFile } from "../../src/language/syntax/parse.js";
import { Text } from "../../src/base/text/text.js";
import { toJson } from "../../src/machine/values/json.js";
import { standardLibrary } from "../../src/session/standard-library.js";

export function rendered(diagnostics) {
  return [diagnostics]
    .flat()
    .map((one) => renderDiagnostic(one.diagnostics ? one.diagnostics[0] : one))
    .join("\n\n");
}

export function right(result) {
  if (E.isLeft(result)) throw new Error(rendered(result.left));
  return result.right;
}

/** `files` holds what the source imports, by path. */
export function compileSource(source, files = {}) {
  const found = (path, text) => ({ identity: path, file: sourceFile(path, text) });
  return compile(
    found("main.lam", source),
    (path) => (path in files ? E.right(found(path, files[path])) : E.left("there is no such file")),
    standardLibrary(),
  );
}

/** A job with a fixed `K`. `input` is a string or a value, and `model` anything with `complete`. */
export function jobOf(
  source,
  { input, args = {}, model, window = 8192, maxReply, price, room = 1000, files, ...limits } = {},
) {
  const entry = right(entryOf(right(compileSource(source, files))));
  return {
    entry,
    input: typeof input === "string" ? Text.of(input, { path: "input.txt", line: 1 }) : input,
    params: right(bindParams(entry, args)),
    models: model && modelSet({ model, window, price }, new Map(), maxReply),
    room,
    ...limits,
  };
}

/** Runs a job on the bare machine. `reply` gives the value for each question. */
export function evaluateJob(job, reply = () => expectNoCall()) {
  const world = worldFor(job);
  const scheduler = new Scheduler(firstThread(job, world), world, (asked) =>
    scheduler.answer(asked, E.right(reply(asked.question))),
  );
  scheduler.run(Infinity);
  return scheduler.result;
}

export function valueOf(source, options = {}) {
  return toJson(right(evaluateJob(jobOf(source, options), options.reply)));
}

function expectNoCall() {
  throw new Error("the program asked the model");
}

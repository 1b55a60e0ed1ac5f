import * as E from "fp-ts/lib/Either.js";
import { firstThread, worldFor } from "../../../src/machine/program/job.js";
import { Scheduler } from "../../../src/machine/step/scheduler.js";
import { Text } from "../../../src/base/text/text.js";
import { tracer } from "../../../src/machine/trace/tracer.js";
import { jobOf } from "../../support/language.js";

/** Replies are "r1", "r2"…, and each comes only when the machine can go no further, as in a real run. */
export function traceOf(source, { width, ...options } = {}) {
  const job = jobOf(source, options);
  const world = worldFor(job);
  const [lines, questions] = [[], []];
  const onRule = tracer({ job, width, write: (line) => lines.push(line) });
  const scheduler = new Scheduler(firstThread(job, world), world, (asked) => questions.push(asked), onRule);
  scheduler.run(Infinity);
  for (const [at, asked] of questions.entries()) {
    scheduler.answer(asked, E.right(Text.of(`r${at + 1}`)));
    scheduler.run(Infinity);
  }
  return lines;
}

import * as E from "fp-ts/lib/Either.js";
import { runJob } from "../../../src/run/run-job.js";
import { toJson } from "../../../src/machine/values/json.js";
import { jobOf } from "../../support/language.js";

export const TYPES = `
type Topic =
  --| Charges and refunds,
  --| past or future.
  | Billing
  --| Something is broken.
  | Bug
  | Other
type Shape = Dot | Circle Num | Box Num Text
type Both a = Both a a
`;

/** Runs a program on a simulated model that gives these replies in order, and the last again and again. */
export async function asking(source, replies = ["{}"], { model, ...options } = {}) {
  const requests = [];
  const complete = async (request) => replies[Math.min(requests.push(request), replies.length) - 1];
  const job = jobOf(`${TYPES}\n${source}`, { model: { complete, ...model }, ...options });
  const { result } = await runJob(job, { concurrency: 1 });
  return { requests, ...(E.isRight(result) ? { value: toJson(result.right) } : { error: result.left }) };
}

export const asked = (type, options = "") => `let main : ${type} = M ${options} "Well?"`;

export async function requestFor(type, options) {
  return (await asking(asked(type, options))).requests[0];
}

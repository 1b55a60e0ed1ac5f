import { readInput } from "../../../../src/files/read/read-input.js";
import { writeOutput } from "../../../../src/files/write/writers.js";
import { TEXT } from "../../../../src/language/types/builtin.js";
import { Text } from "../../../../src/base/text/text.js";
import { evaluateJob, jobOf, right } from "../../../support/language.js";

const sourcesOf = (files) => Object.entries(files).map(([path, text]) => ({ path, text }));

/** Runs a program on files given as text. `reply` answers each prompt. */
export async function ran(program, files, reply = () => true) {
  const job = jobOf(program);
  const { value: input } = right(await readInput(sourcesOf(files), job.entry.inputs[0].type)());
  const prompts = [];
  const answer = ({ prompt }) => {
    const value = reply(prompts[prompts.push(prompt.toString()) - 1]);
    return typeof value === "string" ? Text.of(value) : value;
  };
  const value = right(evaluateJob({ ...job, input }, answer));
  const bytes = async (format) => Buffer.from(right(await writeOutput(value, job.entry.result, format)()));
  return { value, prompts, bytes, as: async (format) => (await bytes(format)).toString() };
}

export async function textOf(files, options = {}) {
  return right(await readInput(sourcesOf(files), TEXT, options)()).value;
}

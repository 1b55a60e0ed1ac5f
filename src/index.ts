export type { CheckResult } from "./api/check.js";
export type { Combinator } from "./api/combinators.js";
export { LamrunError, type Problem } from "./api/errors.js";
export type { ModelOptions, RunOptions } from "./api/options.js";
export type { Plan, Range } from "./api/plan.js";
export { check, compile, compileFile, lam, type CompileOptions, type Program, type RunResult } from "./api/program.js";
export type { ProgressEvent } from "./api/progress.js";
export { ModelError, type Json, type Model, type ModelReply, type ModelRequest } from "./model/model.js";
export type { Usage } from "./runtime/events.js";

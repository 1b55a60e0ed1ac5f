export type { AskOptions } from "./ask/options.js";
export { ask, planAsk, type AskPlan, type AskResult } from "./ask/ask.js";
export {
  drawAudit,
  estimate,
  estimateAsk,
  evaluate,
  readAudit,
  type AuditOptions,
  type EvalOptions,
  type EstimateOptions,
} from "./measure/api.js";
export type { Audit } from "./measure/audit/correct.js";
export type { AskEstimates } from "./measure/sample-query.js";
export type { Count, Estimates } from "./measure/counts.js";
export type { Evaluation, Score } from "./measure/evaluate.js";
export type { Estimate } from "./base/statistics/intervals.js";
export type { Citation } from "./ask/answer.js";
export type { CheckResult } from "./session/check.js";
export type { Combinator } from "./session/combinators.js";
export { LamrunError, type Problem } from "./session/errors.js";
export { LambdaRLM, type LambdaRLMOptions } from "./ask/lambda-rlm.js";
export type { ModelOptions, RunOptions } from "./session/options.js";
export type { Plan, Range } from "./session/plan.js";
export {
  check,
  compile,
  compileFile,
  lam,
  type CompileOptions,
  type Program,
  type ProgramTypes,
  type RunResult,
  type TypedOptions,
  type TypedProgram,
} from "./session/program.js";
export type { ProgressEvent } from "./session/progress.js";
export {
  ModelError,
  type Embedder,
  type Json,
  type Model,
  type ModelReply,
  type ModelRequest,
  type TokenLimit,
} from "./base/model.js";
export type { TrialEstimate } from "./session/trial.js";
export type { Certificate } from "./machine/values/certificate.js";
export type { Missing } from "./machine/step/missing.js";
export type { Usage } from "./run/events.js";

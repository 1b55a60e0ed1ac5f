import { setImmediate as breathe } from "node:timers/promises";
import * as E from "fp-ts/lib/Either.js";
import type { DownloadProgress } from "../models/open.js";
import { planJob, planRemainder, type Bounds, type Planning } from "../plan/plan.js";
import type { Entry } from "../machine/program/entry.js";
import type { Job } from "../machine/program/job.js";
import { bindParams } from "../machine/program/params.js";
import { error, isError, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { readInput } from "../files/read/read-input.js";
import type { Model } from "../base/model.js";
import { allModels, type ModelSet } from "../machine/replies/models.js";
import { DEFAULT_RETRIES, runJob, type RunSettings, type Usage } from "../run/run-job.js";
import { openStore, type ReplyStore } from "../run/store.js";
import type { Type } from "../language/types/type.js";
import type { Value } from "../machine/values/value.js";
import { admit, isInDoubt, lacksBudget, limitsLeft } from "./admission.js";
import { causesOf, LamrunError, NO_USAGE, orThrow, problemOf } from "./errors.js";
import { inputMismatch, sourcesOf, tableWarnings } from "./given-input.js";
import { openModels } from "./open-models.js";
import { faultsInOptions, type RunOptions } from "./options.js";
import { planOf, type Plan } from "./plan.js";
import { Timeline } from "./progress.js";
import { unusedRoles } from "./roles.js";
import { sampleOf, takesRecords } from "./sample.js";
import { recaller } from "../run/recall.js";

/** What lamrun's own tools need beyond the public options. */
export interface Hooks {
  readonly onWarning?: ((warning: Diagnostic) => void) | undefined;
  readonly onPlan?: ((plan: Plan) => void) | undefined;
  readonly onDownload?: ((progress: DownloadProgress) => void) | undefined;
  readonly onNotice?: ((message: string) => void) | undefined;
  readonly onResult?: ((value: Value) => void) | undefined;
  /** Reads only so many rows, files or passages of the input. */
  readonly sample?: number | undefined;
  readonly trace?: ((job: Job) => RunSettings["onRule"]) | undefined;
  /** Asked of every input file, once its symbolic links are resolved. */
  readonly mayRead?: ((realPath: string) => boolean) | undefined;
}

/** A program with its input and parameters. */
export type Invocation = Pick<Job, "entry" | "input" | "params">;

/** Does the work, closes what it opened, and gives any failure the warnings and the spending that came before it. */
export async function withSession<Result>(
  purpose: "plan" | "run",
  options: RunOptions,
  hooks: Hooks,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const session = new Session(purpose, options, hooks);
  try {
    session.report(faultsInOptions(options));
    return await work(session);
  } catch (thrown) {
    if (!(thrown instanceof LamrunError)) throw thrown;
    throw new LamrunError([...new Set([...session.warnings, ...causesOf(thrown)])], session.usage);
  } finally {
    await session.close();
  }
}

/** One set of models, one cache and one budget, for one run or several. Its methods throw `LamrunError`. */
export class Session {
  usage: Usage = NO_USAGE;
  readonly warnings: Diagnostic[] = [];
  private readonly opened: Model[] = [];
  private readonly timeline: Timeline | undefined;
  private modelSet: ModelSet | undefined;
  private replies: ReplyStore | undefined;

  constructor(
    private readonly purpose: "plan" | "run",
    readonly options: RunOptions,
    private readonly hooks: Hooks,
  ) {
    this.timeline = options.onEvent && new Timeline(options.onEvent);
  }

  /** Tells the warnings at once, and throws the errors. */
  report(diagnostics: readonly Diagnostic[]): void {
    if (diagnostics.some(isError)) throw new LamrunError(diagnostics);
    for (const warning of diagnostics) {
      this.warnings.push(warning);
      this.hooks.onWarning?.(warning);
      this.options.onEvent?.({ type: "warning", diagnostic: problemOf(warning) });
    }
  }

  /** Binds the parameters and reads the input. It comes before the model, which may take minutes to fetch. */
  async prepare(entry: Entry, args = this.options.args ?? {}): Promise<Invocation> {
    this.report(entry.program.diagnostics);
    const params = orThrow(bindParams(entry, args));
    const mismatch = inputMismatch(entry, this.options);
    if (mismatch) this.report([mismatch]);
    this.report(unusedRoles(entry, this.options.roles));
    return { entry, params, input: entry.input && (await this.read(entry.input, takesRecords(entry))) };
  }

  async read(type: Type, isTable = false): Promise<Value> {
    const sources = orThrow(sourcesOf(this.options));
    const read = await readInput(sources, type, {
      ...this.options,
      format: this.options.inputFormat,
      mayRead: this.hooks.mayRead,
    })();
    this.stopIfAborted();
    const { value, warnings } = orThrow(read);
    this.report(warnings);
    const sample = this.hooks.sample === undefined ? undefined : orThrow(sampleOf(value, this.hooks.sample, isTable));
    this.report(sample?.warnings ?? []);
    return sample?.value ?? value;
  }

  async models(): Promise<ModelSet> {
    const onDownload = (progress: DownloadProgress): void => {
      this.hooks.onDownload?.(progress);
      this.options.onEvent?.({ type: "download", ...progress });
    };
    const onNotice = (message: string): void => {
      this.hooks.onNotice?.(message);
      this.options.onEvent?.({ type: "notice", message });
    };
    const onOpen = (model: Model): void => void this.opened.push(model);
    const opening = { purpose: this.purpose, onDownload, onNotice, onOpen };
    return (this.modelSet ??= orThrow(await openModels(this.options, opening)));
  }

  /** The bounds alone: no cache, no limits and no warnings. A refusal is a value, so that a planner can try again. */
  async bound(work: Invocation): Promise<E.Either<Diagnostic[], Bounds>> {
    return this.finish(planJob(await this.jobFor(work), this.retries));
  }

  async plan(work: Invocation): Promise<Plan> {
    const bounds = orThrow(await this.bound(work));
    const held = (await this.store(bounds.job))?.size();
    const remainder = await this.admit(bounds, held !== undefined && E.isRight(held) && held.right.replies > 0);
    const unbounded = lacksBudget(bounds, this.options);
    if (unbounded) this.report([{ ...unbounded, severity: "warning" }]);
    return this.announce(planOf(bounds, remainder, this.warnings));
  }

  async run(work: Invocation): Promise<Value> {
    if (!work.entry.usesModel) return this.execute({ ...(await this.jobFor(work)), room: 0 });
    const bounds = orThrow(await this.bound(work));
    const remainder = await this.admit(bounds, false);
    const unbounded = lacksBudget(bounds, this.options);
    if (unbounded) this.report([unbounded]);
    const plan = this.announce(planOf(bounds, remainder, this.warnings));
    return this.execute(bounds.job, plan.calls.max ?? undefined);
  }

  async close(): Promise<void> {
    this.replies?.close();
    await Promise.all(this.opened.map(async (model) => model.close?.()));
  }

  private get retries(): number {
    return this.options.retries ?? DEFAULT_RETRIES;
  }

  private announce(plan: Plan): Plan {
    this.hooks.onPlan?.(plan);
    this.options.onEvent?.({ type: "plan", plan });
    return plan;
  }

  private async jobFor(work: Invocation): Promise<Omit<Job, "room">> {
    const { maxSteps, maxStack: maxDepth } = this.options;
    return { ...work, models: work.entry.usesModel ? await this.models() : undefined, maxSteps, maxDepth };
  }

  private async store({ models }: Job): Promise<ReplyStore | undefined> {
    const { cache = true } = this.options;
    if (cache === false || !models || allModels(models).every(({ model }) => model.identity === undefined))
      return undefined;
    return (this.replies ??= orThrow(await openStore(cache === true ? undefined : cache)()));
  }

  /** A second pass, with the cache's replies, is made only when something depends on it. */
  private async admit(bounds: Bounds, wantsRemainder: boolean): Promise<Bounds | undefined> {
    this.report(bounds.warnings);
    this.reportTables(bounds.job);
    const isNeeded = wantsRemainder || isInDoubt(bounds, limitsLeft(this.options, this.usage));
    const store = isNeeded ? await this.store(bounds.job) : undefined;
    const remainder = store && orThrow(await this.finish(planRemainder(bounds, this.retries, recaller(store))));
    this.report(admit(bounds, remainder, this.options, this.usage));
    return remainder;
  }

  private async execute(job: Job, plannedCalls?: number): Promise<Value> {
    const { result, usage, warnings } = await runJob(job, {
      ...this.options,
      spentBefore: this.usage,
      plannedCalls,
      retries: this.retries,
      store: await this.store(job),
      onEvent: this.timeline?.nextRun(),
      onRule: this.hooks.trace?.(job),
    });
    this.usage = usage;
    this.report(warnings);
    this.reportTables(job);
    const value = orThrow(result);
    this.hooks.onResult?.(value);
    return value;
  }

  /** `records` reads a table while the program is planned or, if a reply decides that, while it runs. */
  private reportTables({ input }: Job): void {
    this.report(tableWarnings(input).filter((warning) => !this.warnings.includes(warning)));
  }

  private async finish(planning: Planning): Promise<E.Either<Diagnostic[], Bounds>> {
    for (;;) {
      this.stopIfAborted();
      const step = planning.next();
      if (step.done) return step.value;
      await breathe();
    }
  }

  private stopIfAborted(): void {
    if (this.options.signal?.aborted) this.report([error("model/interrupted", "the run was interrupted")]);
  }
}

import { setImmediate as breathe } from "node:timers/promises";
import * as E from "fp-ts/lib/Either.js";
import type { DownloadProgress } from "../models/open.js";
import { planJob, planRemainder, type Bounds, type Planning } from "../plan/plan.js";
import type { Entry } from "../machine/program/entry.js";
import { modelsAsked } from "../machine/program/embeds.js";
import { asOneInput } from "../machine/program/inputs.js";
import { argumentsOf, type Job } from "../machine/program/job.js";
import type { Missing } from "../machine/step/missing.js";
import { present } from "../base/diagnostics/fault.js";
import { FinishedRows } from "./finished-rows.js";
import { bindParams } from "../machine/program/params.js";
import { error, isError, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { readInput } from "../files/read/read-input.js";
import type { Model } from "../base/model.js";
import { allModels, modelSet, withEmbedder, type ModelSet, type PricedModel } from "../machine/replies/models.js";
import { DEFAULT_RETRIES, runJob, type RunSettings, type Usage } from "../run/run-job.js";
import { openStore, type ReplyStore } from "../run/store.js";
import type { Type } from "../language/types/type.js";
import type { Certificate } from "../machine/values/certificate.js";
import type { Value } from "../machine/values/value.js";
import { admit, isInDoubt, lacksBudget, limitsLeft } from "./admission.js";
import { LamrunError, NO_USAGE, orThrow, problemOf, type Problem } from "./errors.js";
import { givenFor, inputMismatch, sourcesOf, tableWarnings, type Given } from "./given-input.js";
import { openModels, type Opening } from "./open-models.js";
import { withOptionNames } from "./option-names.js";
import type { OptionTable } from "./option-schema.js";
import type { RunOptions } from "./options.js";
import { planOf, type Plan } from "./plan.js";
import { Timeline, type ProgressEvent } from "./progress.js";
import { unusedRoles } from "./roles.js";
import { takesRecords } from "./sample.js";
import { refusalOfWhole, Trial, type TrialEstimate } from "./trial.js";
import { recaller } from "../run/recall.js";

/** What lamrun's own tools need beyond the public options. */
export interface Hooks {
  readonly onWarning?: ((warning: Diagnostic) => void) | undefined;
  readonly onPlan?: ((plan: Plan) => void) | undefined;
  readonly onDownload?: ((progress: DownloadProgress) => void) | undefined;
  readonly onNotice?: ((message: string) => void) | undefined;
  readonly onMissing?: ((missing: readonly Missing[]) => void) | undefined;
  /** Diagnostics name these options. Without them they are for the command, and name its flags. */
  readonly optionNames?: OptionTable | undefined;
  readonly trace?: ((job: Job) => RunSettings["onRule"]) | undefined;
  /** Asked of every input file, once its symbolic links are resolved. */
  readonly mayRead?: ((realPath: string) => boolean) | undefined;
}

export interface Summary {
  readonly usage: Usage;
  /** Warnings, such as a file that was not read. */
  readonly diagnostics: readonly Problem[];
  /** After a `trial`: what it suggests for the whole input. */
  readonly trial?: TrialEstimate;
  /** For each use of `distil` that set out to learn: the rows labelled, and the agreement that is certified. */
  readonly distilled?: readonly Certificate[];
}

/** A program with its input and parameters. */
export type Invocation = Pick<Job, "entry" | "input" | "params">;

/** One set of models, one cache and one budget, for one run or several. Its methods throw `LamrunError`. */
export class Session {
  usage: Usage = NO_USAGE;
  readonly warnings: Diagnostic[] = [];
  private readonly opened: Model[] = [];
  /** The last run's value, once it has one. */
  value: Value | undefined;
  /** What the last run had finished of its result when it failed. */
  salvaged: readonly Value[] = [];
  /** The items that its runs skipped. */
  readonly missing: Missing[] = [];
  /** How many failures `attempt` and `try` caught. */
  caught = 0;
  readonly distilled: Certificate[] = [];
  private readonly listeners: ((event: ProgressEvent) => void)[];
  private readonly timeline = new Timeline((event) => this.tell(event));
  private readonly trial: Trial | undefined;
  private modelSet: ModelSet | undefined;
  private embedder: Omit<PricedModel, "window"> | undefined;
  /** Stands in for the first input. */
  private standIn: ((type: Type) => Value) | undefined;
  private replies: ReplyStore | undefined;

  constructor(
    private readonly purpose: "plan" | "run",
    public options: RunOptions,
    private readonly hooks: Hooks,
  ) {
    this.listeners = typeof options.onEvent === "function" ? [options.onEvent] : [];
    this.trial = options.trial === undefined ? undefined : new Trial(options.trial);
    if (this.trial) this.listen(this.trial.record);
  }

  listen(listener: (event: ProgressEvent) => void): void {
    this.listeners.push(listener);
  }

  /** A diagnostic in the words of this session's caller. */
  readonly worded = (diagnostic: Diagnostic): Diagnostic =>
    this.hooks.optionNames ? withOptionNames(diagnostic, this.hooks.optionNames) : diagnostic;

  /** Tells the warnings at once, and throws the errors. */
  report(diagnostics: readonly Diagnostic[]): void {
    if (diagnostics.some(isError)) throw new LamrunError(diagnostics);
    for (const warning of diagnostics) {
      this.warnings.push(warning);
      this.hooks.onWarning?.(warning);
      this.tell({ type: "warning", diagnostic: problemOf(this.worded(warning)) });
    }
  }

  /** Does some work with other options, such as another model, under the same budget and report. */
  async within<Result>(changes: RunOptions, work: () => Promise<Result>, standIn = this.standIn): Promise<Result> {
    const before = [this.options, this.standIn, this.modelSet, this.embedder] as const;
    const [hasOwnModel, held] = ["model" in changes, this.opened.length];
    [this.options, this.standIn] = [{ ...this.options, ...changes }, standIn];
    if (hasOwnModel) this.modelSet = undefined;
    try {
      return await work();
    } finally {
      [this.options, this.standIn] = before;
      if (hasOwnModel) {
        [, , this.modelSet, this.embedder] = before;
        // Two embedded models may not fit in memory together.
        await Promise.all(this.opened.splice(held).map(async (model) => model.close?.()));
      }
    }
  }

  /** Binds the parameters and reads the input. It comes before the model, which may take minutes to fetch. */
  async prepare(entry: Entry, args = this.options.args ?? {}): Promise<Invocation> {
    this.report(entry.program.diagnostics);
    const params = orThrow(bindParams(entry, args));
    const mismatch = inputMismatch(entry, this.options);
    if (mismatch) this.report([mismatch]);
    this.report(unusedRoles(entry, this.options.roles));
    const values: Value[] = [];
    for (const [at, given] of orThrow(givenFor(entry, this.options)).entries())
      values.push(await this.read(present(entry.inputs[at]).type, takesRecords(entry), given, at === 0));
    return { entry, params, input: asOneInput(values) };
  }

  async read(type: Type, isTable = false, given: Given = this.options, isFirst = true): Promise<Value> {
    if (isFirst && this.standIn) return this.standIn(type);
    const sources = orThrow(sourcesOf(given));
    const read = await readInput(sources, type, {
      ...this.options,
      format: this.options.inputFormat,
      mayRead: this.hooks.mayRead,
    })();
    this.stopIfAborted();
    const { value, warnings } = orThrow(read);
    this.report(warnings);
    const sample = this.trial && orThrow(this.trial.sample(value, isTable));
    this.report(sample?.warnings ?? []);
    return sample?.value ?? value;
  }

  async models(): Promise<ModelSet> {
    return (this.modelSet ??= orThrow(await openModels(this.options, this.opening)));
  }

  /** Whether embeddings may be used where the user has not asked for them. */
  async canEmbed(): Promise<boolean> {
    return (await import("./open-embedder.js")).hasEmbedder(this.options);
  }

  private async modelsFor(entry: Entry): Promise<ModelSet | undefined> {
    if (!entry.usesModel) return undefined;
    const { embeds, chats } = modelsAsked(entry);
    if (!embeds) return this.models();
    this.embedder ??= orThrow(await (await import("./open-embedder.js")).openEmbedder(this.options, this.opening));
    return withEmbedder(chats ? await this.models() : undefined, this.embedder);
  }

  private get opening(): Opening {
    const onDownload = (progress: DownloadProgress): void => {
      this.hooks.onDownload?.(progress);
      this.tell({ type: "download", ...progress });
    };
    const onOpen = (model: Model): void => void this.opened.push(model);
    return { purpose: this.purpose, onDownload, onNotice: this.notice, onOpen };
  }

  /** From now on, plans and runs as if the usual model's window were this small. Earlier runs' skipped items are void. */
  async narrow(window: number, why: string): Promise<void> {
    const { usual, roles } = await this.models();
    this.modelSet = modelSet({ ...usual, window }, roles, this.options.maxReply);
    this.missing.length = this.distilled.length = 0;
    this.notice(why);
  }

  /** The bounds alone: no cache, no limits and no warnings. A refusal is a value, so that a planner can try again. */
  async bound(work: Invocation): Promise<E.Either<Diagnostic[], Bounds>> {
    return this.finish(planJob(await this.jobFor(work), this.retries, this.options));
  }

  async plan(work: Invocation): Promise<Plan> {
    const bounds = orThrow(await this.bound(work));
    const held = (await this.store(bounds.job))?.size();
    const remainder = await this.admit(bounds, held !== undefined && E.isRight(held) && held.right.replies > 0);
    const unbounded = lacksBudget(bounds, this.options);
    if (unbounded) this.report([{ ...unbounded, severity: "warning" }]);
    return this.announce(planOf(bounds, remainder, this.warnings.map(this.worded)));
  }

  /** `onRow` is told each row of a result that is a list, in order, as it is finished. */
  async run(work: Invocation, onRow?: (row: Value) => void): Promise<Value> {
    if (!work.entry.usesModel) return this.execute({ ...(await this.jobFor(work)), room: 0 }, onRow);
    const bounds = orThrow(await this.bound(work));
    const remainder = await this.admit(bounds, false);
    const unbounded = lacksBudget(bounds, this.options);
    if (unbounded) this.report([unbounded]);
    const plan = this.announce(planOf(bounds, remainder, this.warnings.map(this.worded)));
    this.trial?.begin(work, plan);
    return this.execute(bounds.job, onRow, plan.calls.max ?? undefined);
  }

  async close(): Promise<void> {
    this.replies?.close();
    await Promise.all(this.opened.map(async (model) => model.close?.()));
  }

  /** What every result ends with. After a trial that is an estimate for the whole input, or why it would be refused. */
  async summary(): Promise<Summary> {
    const whole = this.trial?.whole();
    const bounds = whole && (await this.bound(whole));
    if (bounds && E.isLeft(bounds)) this.report(bounds.left.map(refusalOfWhole));
    const trial = bounds && E.isRight(bounds) ? this.trial?.estimate(bounds.right, this.options) : undefined;
    const { distilled } = this;
    return {
      usage: this.usage,
      diagnostics: this.problems,
      ...(trial && { trial }),
      ...(distilled.length > 0 && { distilled }),
    };
  }

  /** The reply cache, unless there is none to use. */
  async cache(): Promise<ReplyStore | undefined> {
    return this.store({ models: await this.models() });
  }

  /** The warnings so far, as a caller gets them. */
  get problems(): Problem[] {
    return this.warnings.map((warning) => problemOf(this.worded(warning)));
  }

  private readonly notice = (message: string): void => {
    this.hooks.onNotice?.(message);
    this.tell({ type: "notice", message });
  };

  private tell(event: ProgressEvent): void {
    for (const listener of this.listeners) listener(event);
  }

  private get retries(): number {
    return this.options.retries ?? DEFAULT_RETRIES;
  }

  private announce(plan: Plan): Plan {
    this.hooks.onPlan?.(plan);
    this.tell({ type: "plan", plan });
    return plan;
  }

  private async jobFor(work: Invocation): Promise<Omit<Job, "room">> {
    const { maxSteps, maxStack: maxDepth } = this.options;
    return { ...work, models: await this.modelsFor(work.entry), maxSteps, maxDepth };
  }

  private async store({ models }: Pick<Job, "models">): Promise<ReplyStore | undefined> {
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

  private async execute(job: Job, onRow?: (row: Value) => void, plannedCalls?: number): Promise<Value> {
    const rows = new FinishedRows(job, onRow);
    const { result, usage, warnings, missing, caught, certificates } = await runJob(job, {
      ...this.options,
      spentBefore: this.usage,
      plannedCalls,
      retries: this.retries,
      store: await this.store(job),
      onEvent: this.listeners.length > 0 ? this.timeline.nextRun() : undefined,
      onBranch: rows.onBranch,
      onRule: this.hooks.trace?.(job),
    });
    this.usage = usage;
    this.caught += caught;
    this.distilled.push(...certificates);
    this.salvaged = E.isLeft(result) ? rows.salvage() : [];
    this.report(warnings);
    this.reportTables(job);
    this.value = orThrow(result);
    rows.finish(this.value);
    for (const item of missing) this.missing.push(item);
    if (missing.length > 0) this.hooks.onMissing?.(missing);
    return this.value;
  }

  /** `records` reads a table while the program is planned or, if a reply decides that, while it runs. */
  private reportTables(job: Job): void {
    this.report(
      argumentsOf(job)
        .flatMap(tableWarnings)
        .filter((warning) => !this.warnings.includes(warning)),
    );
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

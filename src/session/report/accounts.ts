import { counted, listed } from "../../base/diagnostics/wording.js";
import type { Usage } from "../../run/events.js";
import { AMOUNTS, describeLargest, describeSpending, factsOf } from "../describe-plan.js";
import type { Spending } from "../plan.js";
import type { Accounts, Figure } from "./page/data.js";
import { together, type Actual, type Recorder, type Site } from "./recorder.js";

/** The plan beside what was spent. Without `usage`, nothing was run. */
export function accountsOf(recorder: Recorder, usage: Usage | undefined, isBatch: boolean): Accounts {
  const { plans, sites } = recorder;
  const [last, planned] = [plans.at(-1), plans.length > 0 ? together(plans) : null];
  const cost = (site: Site): number => (usage ? site.actual.cost : site.planned?.cost?.max) ?? 0;
  const tokens = (site: Site): number => (usage ? site.actual.inputTokens : site.planned?.inputTokens.max) ?? 0;
  return {
    names: AMOUNTS.map(({ name }) => name),
    totals: figuresOf(planned, usage),
    remarks: usage && planned ? [...againstPlan(planned, usage), ...assumed(recorder)] : [],
    facts: last ? factsOf(last, isBatch) : [],
    sites: sites
      .toSorted((a, b) => cost(b) - cost(a) || tokens(b) - tokens(a))
      .map((site) => ({
        place: site.place,
        source: site.source,
        models: [...site.models].join(", "),
        largestPrompt: site.planned ? describeLargest(site.largestPrompt) : null,
        figures: figuresOf(site.planned, usage && site.actual),
      })),
  };
}

function figuresOf(planned: Spending | null, actual: Actual | undefined): Figure[] {
  const bounds = planned && describeSpending(planned);
  return AMOUNTS.map(({ key, inWords }, at) => {
    const spent = actual?.[key];
    return {
      planned: bounds?.[at] ?? "unknown",
      actual: spent === undefined ? null : spent === null ? "unknown" : inWords(spent),
      share: (spent ?? 0) / (planned?.[key]?.max || Infinity),
    };
  });
}

/** Sums of prices differ in their last digit. */
const ROUNDING = 1 + 1e-9;

function againstPlan(planned: Spending, usage: Usage): string[] {
  const over = AMOUNTS.filter(({ key }) => (usage[key] ?? 0) > (planned[key]?.max ?? Infinity) * ROUNDING);
  const cached = usage.cached > 0 ? [`${counted(usage.cached, "call")} needed no request, and cost nothing.`] : [];
  if (over.length === 0) return ["The run stayed within its plan.", ...cached];
  const why =
    usage.retries > 0
      ? `The plan counts one request for each call, and the run sent ${counted(usage.retries, "more request")}, as retries or repairs.`
      : "The model counted more tokens than the plan assumed that it would.";
  return [
    `The run went over its plan in ${listed(
      over.map(({ name }) => name),
      "and",
    )}. ${why}`,
    ...cached,
  ];
}

function assumed({ unreported }: Recorder): string[] {
  if (unreported === 0) return [];
  return [
    `The tokens and cost of ${counted(unreported, "request")} are assumed, since the model reported none: each is charged its prompt and its whole cap.`,
  ];
}

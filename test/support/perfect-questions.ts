// How the simulated perfect reader understands a question: what a faultless model would reply to programs/tasks/pick.lam.

const condition = (field: string, test: string, ...values: string[]) => ({ field, test, values });

const labelled = (...labels: string[]) => condition("label", "Is", ...labels);

/** `about` is what the prompt says of the input. */
export function jobFor(question: string, about: string): string | object {
  const labels = labelsIn(question, about);
  if (/list all pairs/i.test(question)) return { Pairwise: { labels, ...pairing(question, labels) } };
  if (/^(Label|Classify)/.test(question)) return { Classify: { labels, eachItem: /each/.test(question) } };
  if (/^Summari[sz]e/.test(question)) return "Summarise";
  if (question.startsWith("Translate")) return "Translate";
  if (question.startsWith("List")) return "Extract";
  const called = /What does (\w+) return/.exec(question)?.[1];
  if (called !== undefined) return { Code: [called] };
  const query = queryFor(question, labels);
  if (query !== undefined) return { Aggregate: { labels, query: { groupBy: null, addUp: null, ...query } } };
  return question.split(" of ").length > 2 ? "MultiHop" : "Search";
}

function labelsIn(question: string, about: string): string[] {
  const inHeader = /categories: ('.*')\./.exec(about)?.[1]?.replaceAll("'", "");
  return (inHeader ?? /(?:labels|question\)): ([^.]+)\./.exec(question)?.[1])?.split(", ") ?? [];
}

function queryFor(question: string, labels: string[]) {
  const where: object[] = [];
  const found = (pattern: RegExp) => pattern.exec(question)?.slice(1) as string[] | undefined;
  const [users, month] = [found(/user IDs ([\d, ]*\d)\./), found(/occur in (\w+) of any year/)];
  const span = found(/occur between (.+?) and (.+?), inclusive/);
  if (users) where.push(condition("User", "Is", ...users[0]!.split(/[, ]+/)));
  if (month) where.push(condition("Date", "InMonth", month[0]!));
  if (span) where.push(condition("Date", "From", span[0]!), condition("Date", "UpTo", span[1]!));

  const [one, other] = Array.from(question.matchAll(new RegExp(`label '?(${labels.join("|")})`, "g")), (it) => it[1]!);
  const query = (want: unknown, groupBy: string | null, ...more: object[]) => ({
    where: [...where, ...more],
    groupBy,
    want,
  });
  const place = /second most/.test(question) ? { Place: 2 } : "Most";
  const rivals = found(/User (\d+) or User (\d+)/) ?? [];
  const [times, date] = [found(/exactly (\d+) times/), found(/before (\d{4}-\d\d-\d\d)/)];
  const inScope = found(/is one of the labels: ([^.]+)\./)?.[0]?.split(", ") ?? labels;

  if (/which of the labels is the/i.test(question))
    return query(/least common/.test(question) ? "Least" : "Most", "label", labelled(...inScope));
  if (/how many (data points|items)/i.test(question)) return query("Count", null, ...(one ? [labelled(one)] : []));
  if (/which user is represented/i.test(question)) return query(place, "User");
  if (/which date is represented/i.test(question)) return query(place, "Date");
  if (rivals.length > 0) return query("Most", "User", labelled(one!), condition("User", "Is", ...rivals));
  if (/which user has the most/i.test(question)) return query("Most", "User", labelled(one!));
  if (times) return query({ Occurring: Number(times[0]) }, "Date");
  if (date) return query({ BeforeAndAfter: { group: one, date: date[0] } }, "label");
  if (/In which month did/.test(question)) return query({ FirstMonthLedBy: one }, "label", labelled(one!, other!));
  if (/For how many months/.test(question))
    return query({ MonthsLedBy: one }, "label", ...(other ? [labelled(one!, other)] : []));
  if (/more common, less common/.test(question)) return query({ Compare: { one, other } }, "label");
  return undefined;
}

function pairing(question: string, labels: string[]) {
  const label = `(?:an? )?(${labels.join("|")})`;
  const roles = /one user has (.*), and the other user has (.*?)\./.exec(question);
  const rulesIn = (role: string) =>
    Array.from(
      role.matchAll(new RegExp(`(exactly )?(one|two) (?:instances? )?with ${label}`, "g")),
      ([, exactly, amount, name]) => ({
        where: [labelled(name!)],
        need: { [exactly ? "Exactly" : "AtLeast"]: amount === "one" ? 1 : 2 },
      }),
    );
  if (roles) return { pairBy: "User", one: rulesIn(roles[1]!), other: rulesIn(roles[2]!) };

  const either = new RegExp(`at least one instance with ${label} or ${label}`).exec(question)!.slice(1);
  const dated = new RegExp(`that are ${label} for both users must be (after|before) (\\w+ \\d+, \\d+)`).exec(question);
  const one: object[] = [{ where: [labelled(...either)], need: { AtLeast: 1 } }];
  if (dated) {
    const limit = condition("Date", dated[2] === "after" ? "After" : "Before", dated[3]!);
    one.push({ where: [labelled(dated[1]!)], need: { All: limit } });
  }
  return { pairBy: "User", one, other: null };
}

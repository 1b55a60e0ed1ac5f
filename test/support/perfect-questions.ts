// How the simulated perfect reader understands a question: the task that it picks, and the query that it writes.
import { isoDate, parseDate } from "../../src/machine/values/date.js";

export function taskFor(question: string): string {
  if (/list all pairs/i.test(question)) return "pairwise";
  if (/^(Label|Classify)/.test(question)) return "classify";
  if (/^Summari[sz]e/.test(question)) return "summarise";
  if (question.startsWith("Translate")) return "translate";
  if (question.startsWith("List")) return "extract";
  if (question.startsWith("For each")) return "review";
  if (/^(Compare|What changed)/.test(question)) return "compare";
  if (/What does (\w+) return/.test(question)) return "code";
  if (/how many (data points|items|dates|months)|which (of the labels|user|date|month)|more common/i.test(question))
    return "aggregate";
  return question.split(" of ").length > 2 ? "multi_hop" : "search";
}

const iso = (date: string) => `'${isoDate(parseDate(date)!.items[0] as number)}'`;
const MONTHS = "January February March April May June July August September October November December".split(" ");

/** `about` is what the prompt says of the input. */
export function queryFor(question: string, about: string): string {
  const inHeader = /categories: ('.*')\./.exec(about)?.[1]?.replaceAll("'", "");
  const labels = (inHeader ?? /(?:labels|question\)): ([^.]+)\./.exec(question)?.[1])?.split(", ") ?? [];
  const [table, text] = [/CREATE TABLE (\w+)/.exec(about)![1], /(\w+) TEXT,.*\n\);/.exec(about)?.[1]];
  const label = `one_of('What is its category?', '${labels.join("|")}', ${text})`;
  if (/^(Label|Classify)/.test(question)) return `SELECT *, ${label} AS label FROM ${table}`;
  const query = /list all pairs/i.test(question) ? pairing(question, labels) : counting(question, labels);
  return query.replaceAll("LABEL", label).replaceAll("TABLE", table!);
}

function counting(question: string, labels: string[]): string {
  const found = (pattern: RegExp) => pattern.exec(question)?.slice(1) as string[] | undefined;
  const [users, month] = [found(/user IDs ([\d, ]*\d)\./), found(/occur in (\w+) of any year/)];
  const span = found(/occur between (.+?) and (.+?), inclusive/);
  const scope = [
    users && `user IN (${users[0]})`,
    month && `strftime('%m', date) = ${MONTHS.indexOf(month[0]!) + 1}`,
    span && `date BETWEEN ${iso(span[0]!)} AND ${iso(span[1]!)}`,
  ];
  const from = (...more: unknown[]) =>
    `FROM TABLE ${[...scope, ...more].filter(Boolean).join(" AND ").replace(/^./, "WHERE $&")}`;
  const named = question.matchAll(new RegExp(`label '?(${labels.join("|")})`, "g"));
  const [one, other] = Array.from(named, ([, name]) => `LABEL = '${name}'`);
  const order = `ORDER BY COUNT(*) ${/least common/.test(question) ? "" : "DESC"} LIMIT 1 ${/second most/.test(question) ? "OFFSET 1" : ""}`;
  const leading = (key: string, ...more: unknown[]) => `SELECT ${key} ${from(...more)} GROUP BY 1 ${order}`;
  const compared = (a: string, b: string) =>
    `SELECT iif(${a} > ${b}, 'more common', iif(${a} < ${b}, 'less common', 'same frequency')) ${from()}`;
  const [rivals, times, date] = [/User (\d+) or User (\d+)/, /exactly (\d+) times/, /before (\d{4}-\d\d-\d\d)/].map(
    found,
  );
  const rest = other ? [other] : labels.map((name) => `LABEL = '${name}'`).filter((test) => test !== one);
  const led = `SELECT month(date) AS month ${from()} GROUP BY 1 HAVING ${rest.map((test) => `SUM(${one}) > SUM(${test})`).join(" AND ")}`;

  if (/which of the labels is the/i.test(question)) return leading("LABEL");
  if (/how many (data points|items)/i.test(question)) return `SELECT COUNT(*) ${from(one)}`;
  if (/which date is represented/i.test(question)) return leading("date");
  if (/which user/i.test(question)) return leading("user", one, rivals && `user IN (${rivals.join()})`);
  if (times) return `SELECT COUNT(*) FROM (SELECT date ${from()} GROUP BY 1 HAVING COUNT(*) = ${times[0]})`;
  if (date)
    return compared(
      ...(["<", ">"].map((side) => `AVG(${one}) FILTER (WHERE date ${side} '${date[0]}')`) as [string, string]),
    );
  if (/For how many months/.test(question)) return `SELECT COUNT(*) FROM (${led})`;
  if (/In which month did/.test(question)) {
    const name = `json_extract('${JSON.stringify(["", ...MONTHS])}', '$[' || CAST(substr(month, 6) AS INTEGER) || ']')`;
    return `SELECT ${name} || ' ' || substr(month, 1, 4) FROM (${led}) ORDER BY month LIMIT 1`;
  }
  return one && other ? compared(`SUM(${one})`, `SUM(${other})`) : "SELECT cannot('it is not a question that I know')";
}

function pairing(question: string, labels: string[]): string {
  const label = `(?:an? )?(${labels.join("|")})`;
  const rulesIn = (role: string) =>
    Array.from(
      role.matchAll(new RegExp(`(exactly )?(one|two) (?:instances? )?with ${label}(?: or ${label})?`, "g")),
      ([, exactly, amount, name, or = name]) =>
        `SUM(LABEL IN ('${name}', '${or}')) ${exactly ? "=" : ">="} ${amount === "one" ? 1 : 2}`,
    ).join(" AND ");
  const [, one = question, other = question] = /one user has (.*), and the other user has (.*?)\./.exec(question) ?? [];
  const dated = new RegExp(`that are ${label} for both users must be (after|before) (\\w+ \\d+, \\d+)`).exec(question);
  const inTime = dated
    ? ` AND SUM(LABEL = '${dated[1]}' AND date ${dated[2] === "after" ? "<=" : ">="} ${iso(dated[3]!)}) = 0`
    : "";
  return `WITH sides AS (SELECT user, ${rulesIn(one)}${inTime} AS p, ${rulesIn(other)}${inTime} AS q FROM TABLE GROUP BY 1)
    SELECT a.user, b.user FROM sides a JOIN sides b ON a.user < b.user WHERE (a.p AND b.q) OR (a.q AND b.p) ORDER BY 1, 2`;
}

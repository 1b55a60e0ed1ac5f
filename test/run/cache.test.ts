import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, test } from "vitest";
import { openStore } from "../../src/run/store.js";
import { right } from "../support/language.js";
import { asking, folder, json, modelOf, run, served, storeIn, upTo } from "./running.js";

const echo = ({ prompt }) => prompt;
const echoes = (count) => upTo(count).map((n) => `q${n}`);
const repliesIn = (store) => right(store.size()).replies;

function tamper(store, sql) {
  const database = new DatabaseSync(store.place);
  database.exec(sql);
  database.close();
}

describe("what is sent", () => {
  test("identical calls go once, even while the first is in flight", async () => {
    const { server, model } = await served(echo);
    const source = `let main = range 0 600 |> map (λn. (M "q{{n % 3}}" : Text))`;
    const { value, usage } = await run(source, model, { store: await storeIn() });
    expect(value).toEqual(upTo(600).map((n) => `q${n % 3}`));
    expect([server.requests.length, usage.calls, usage.cached]).toEqual([3, 600, 597]);
  });

  test("samples stay distinct, come back in their places, and are only added to", async () => {
    const { server, model } = await served(({ index }) => `sample ${index}`);
    const sampling = (n) => `let main = range 0 ${n} |> map (λ_. (M {temperature = 0.8} "Invent a name" : Text))`;
    const store = await storeIn();
    const first = (await run(sampling(5), model, { store })).value;
    expect(new Set(first).size).toBe(5);
    expect((await run(sampling(7), model, { store })).value.slice(0, 5)).toEqual(first);
    expect(server.requests).toHaveLength(7);
  });

  test("an edit to the program costs only the prompts that it changes", async () => {
    const { server, model } = await served(echo);
    const store = await storeIn();
    await run(asking(10), model, { store });
    const edited = `-- reworked\nlet ask n : Text = M "q{{n}}"\nlet main = range 5 12 |> reverse |> map ask`;
    expect((await run(edited, model, { store })).usage).toMatchObject({ calls: 7, cached: 5 });
    expect(server.requests).toHaveLength(12);
  });

  test("a system prompt is part of the key", async () => {
    const [{ model }, store] = [await served(echo), await storeIn()];
    const told = (options) => run(`let main : Text = M ${options} "q"`, model, { store });
    const outcomes = [
      await told(""),
      await told(`{system = "a"}`),
      await told(`{system = "b"}`),
      await told(`{system = "a"}`),
    ];
    expect(outcomes.map(({ value, usage }) => [value, usage.cached])).toEqual([
      ["q", 0],
      ["a\nq", 0],
      ["b\nq", 0],
      ["a\nq", 1],
    ]);
  });

  test("two servers with a model of one name do not share replies", async () => {
    const store = await storeIn();
    for (const text of ["one", "other"])
      expect((await run(asking(1), (await served(() => text)).model, { store })).value).toEqual([text]);
  });

  test("a host's model that gives no identity is never stored", async () => {
    const store = await storeIn();
    await run(asking(2), modelOf(echo), { store });
    expect(repliesIn(store)).toBe(0);
  });
});

describe("what is stored", () => {
  test("is all in the one file once the cache is closed, even while another run has it open", async () => {
    const [directory, copy] = [folder(), folder()];
    const [store] = [await storeIn(directory), await storeIn(directory)];
    await run(asking(30), (await served(echo)).model, { store });
    store.close();
    copyFileSync(store.place, join(copy, "replies-v1.sqlite"));
    expect(repliesIn(await storeIn(copy))).toBe(30);
  });

  test("is found in a log that was never checkpointed, and moves into the file on closing", async () => {
    const [directory, left, copy] = [folder(), folder(), folder()];
    await run(asking(30), (await served(echo)).model, { store: await storeIn(directory) });
    for (const name of readdirSync(directory)) copyFileSync(join(directory, name), join(left, name));
    expect(statSync(join(left, "replies-v1.sqlite-wal")).size).toBeGreaterThan(0);
    const reopened = await storeIn(left);
    expect(repliesIn(reopened)).toBe(30);
    reopened.close();
    copyFileSync(reopened.place, join(copy, "replies-v1.sqlite"));
    expect(repliesIn(await storeIn(copy))).toBe(30);
  });

  test.each([
    ["an error", { status: 500 }],
    ["a refusal", { text: null, message: { refusal: "No" } }],
    ["a reply of the wrong type", json("seven")],
    ["a cut-off reply that happens to parse", { text: json(7), finishReason: "length" }],
  ])("%s never is", async (_, reply) => {
    const store = await storeIn();
    const { error } = await run(asking(1, "Num"), (await served(() => reply)).model, { store, retries: 1 });
    expect([error.code.split("/")[0], repliesIn(store)]).toEqual(["model", 0]);
  });

  test("a repaired reply is, under the first prompt", async () => {
    const { server, model } = await served(({ index }) => (index === 0 ? "prose" : json(7)));
    const store = await storeIn();
    for (const _ of upTo(2)) expect((await run(asking(1, "Num"), model, { store })).value).toEqual([7]);
    expect(server.requests).toHaveLength(2);
  });

  test("a reply is, before the program hears of it", async () => {
    const [store, counts] = [await storeIn(), []];
    const onEvent = ({ type }) => type === "done" && counts.push(repliesIn(store));
    await run(asking(3), modelOf(echo, { identity: "echo" }), { store, onEvent });
    expect(counts).toEqual([1, 2, 3]);
  });

  test.each(["", "a\0b", "half \ud83d", "'); DROP TABLE replies; --"])("%j comes back as it went in", async (reply) => {
    const store = await storeIn();
    right(store.put("key", reply));
    expect(store.get("key")).toBe(reply);
  });

  test("neither the key nor a prompt is, and only the user can read the files", async () => {
    const directory = join(folder(), "new", "cache");
    const { model } = await served(() => "the reply", { apiKey: "hunter2-secret" });
    await run(`let main : Text = M "a private question"`, model, { store: await storeIn(directory) });
    const files = readdirSync(directory).map((name) => join(directory, name));
    const bytes = files.map((path) => readFileSync(path, "latin1")).join();
    expect(bytes).toContain("the reply");
    expect(bytes).not.toMatch(/hunter2|private question/);
    if (process.platform === "win32") return;
    expect([directory, ...files].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600, 0o600]);
  });
});

describe("the file", () => {
  test("keeps its format, so that an upgrade does not cost a job its replies", async () => {
    const store = await storeIn();
    await run(asking(1), modelOf(echo, { identity: "echo" }), { store });
    await run(
      `let main : Bool = M {temperature = 1} "q"`,
      modelOf(() => "true", { identity: "echo" }),
      { store },
    );
    const database = new DatabaseSync(store.place);
    const stored = database.prepare("SELECT * FROM replies ORDER BY reply").all();
    database.close();
    expect(stored.map((row) => Object.values(row).join(" "))).toMatchInlineSnapshot(`
      [
        "LtdL8LXI1M0I4ba8ERwDI5umk8nHM1XOF2X5QAmGGYE "q0" Do6nbZJqjhX",
        "nCk8k73quOBM_g_RMRD0_do3xh545uidA1wKNls98EQ.0 "true" YfZDg6NH7wt",
      ]
    `);
  });

  test("of another version is left alone", async () => {
    const directory = folder();
    writeFileSync(join(directory, "replies-v2.sqlite"), "from the future");
    const store = await storeIn(directory);
    right(store.clear());
    expect(store.place).toBe(join(directory, "replies-v1.sqlite"));
    expect(readFileSync(join(directory, "replies-v2.sqlite"), "utf8")).toBe("from the future");
  });

  test("is shared by two runs at once", async () => {
    const { server, model } = await served(echo);
    const directory = folder();
    const stores = await Promise.all([storeIn(directory), storeIn(directory)]);
    const runs = await Promise.all(stores.map((store) => run(asking(100), model, { store })));
    expect(runs.map(({ value }) => value)).toEqual([echoes(100), echoes(100)]);
    expect(stores.map(repliesIn)).toEqual([100, 100]);
    expect(server.requests.length).toBeLessThanOrEqual(200);
  });

  test("can be cleared under a run that has it open", async () => {
    const directory = folder();
    const [running, clearing] = [await storeIn(directory), await storeIn(directory)];
    for (const n of upTo(200)) right(running.put(`key ${n}`, "x".repeat(1000)));
    right(clearing.clear());
    expect(right(clearing.size()).bytes).toBeLessThan(20_000);
    right(running.put("later", "kept"));
    expect([running.get("key 1"), clearing.get("later")]).toEqual([undefined, "kept"]);
  });
});

describe("damage", () => {
  test.each([
    ["altered text", `SET reply = '"q9"'`],
    ["text that stops short", `SET reply = '"q'`],
    ["bytes in place of text", "SET reply = x'00ff'"],
    ["another entry's reply", `SET (reply, checksum) = (SELECT reply, checksum FROM replies WHERE reply = '"q0"')`],
  ])("an entry with %s is a miss, and is mended", async (_, change) => {
    const { server, model } = await served(echo);
    const store = await storeIn();
    await run(asking(3), model, { store });
    tamper(store, `UPDATE replies ${change} WHERE reply = '"q1"'`);
    for (const _ of upTo(2)) expect((await run(asking(3), model, { store })).value).toEqual(echoes(3));
    expect(server.requests.slice(3).map(echo)).toEqual(["q1"]);
  });

  test("whichever part of the file is overwritten or lost, the run gives the right value", async () => {
    const model = modelOf(echo, { identity: "echo" });
    const original = await storeIn();
    await run(asking(150), model, { store: original });
    original.close();
    const bytes = readFileSync(original.place);
    const offsets = upTo(Math.floor(bytes.length / 2048)).map((at) => at * 2048);
    const overwritten = [0, 16, 100, ...offsets].map((at) => Buffer.from(bytes).fill(0xa5, at, at + 600));
    for (const damaged of [...overwritten, bytes.subarray(0, 50), bytes.subarray(0, 9000)]) {
      const directory = folder();
      writeFileSync(join(directory, "replies-v1.sqlite"), damaged);
      const store = await storeIn(directory);
      expect((await run(asking(150), model, { store })).value).toEqual(echoes(150));
      right(store.clear());
      await run(asking(150), model, { store });
      expect((await run(asking(150), model, { store })).usage.cached).toBe(150);
    }
  });

  test("a file that is no database is begun again, with a warning", async () => {
    const directory = folder();
    writeFileSync(join(directory, "replies-v1.sqlite"), "not a database, ".repeat(100));
    const { warnings } = await run(asking(1), modelOf(echo, { identity: "echo" }), { store: await storeIn(directory) });
    expect(warnings).toMatchObject([{ code: "input/cache-damaged" }]);
  });
});

describe("a cache that cannot be written", () => {
  test("a full disk stops the run, and loses nothing that was stored", async () => {
    // SQLite reports its own limit on pages just as it does a full disk.
    const store = await storeIn();
    const { database } = store.connection;
    database.exec("PRAGMA max_page_count = 8");

    const { server, model } = await served(({ prompt }) => prompt + " word".repeat(200));
    const { error } = await run(asking(200), model, { store });
    expect(error).toMatchObject({ code: "input/cache", hint: expect.stringContaining("disk has room") });
    expect(error.message).toMatch(/cannot be written.*disk is full/);
    const [kept, sent] = [repliesIn(store), server.requests.length];
    expect(sent).toBeLessThanOrEqual(kept + 8);

    database.exec("PRAGMA max_page_count = 100000");
    expect((await run(asking(200), model, { store })).usage).toMatchObject({ calls: 200, cached: kept });
  });

  test("a folder that is a file is an error that names it", async () => {
    const path = join(folder(), "file");
    writeFileSync(path, "");
    expect((await openStore(path)()).left).toMatchObject({
      code: "input/cache",
      message: expect.stringContaining(path),
    });
  });
});

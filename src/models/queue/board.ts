import type { Redis } from "ioredis";
import type { Response } from "../../run/request.js";
import { PREFIX } from "./protocol.js";
import { script, type Script } from "./script.js";

// BullMQ delivers a job at least once, but a hard budget needs each request to be sent at most once. So a request
// has an entry here, which a worker must claim before it asks its model. An entry is a hash:
//
//   boot         which start of Redis it was made in
//   for:TICKET   the channel of a run that waits for it. A ticket is also the id of that run's job.
//   job, token   the job and the delivery that claimed it
//   reply        kept until a run has stored it, so that a run which was killed finds it next time
//
// Every script may be run twice, since ioredis sends a command again when its answer was lost.

/** An entry that no worker has claimed lasts this long after its run was last heard from. */
const UNCLAIMED_SECONDS = 10 * 60;
const CLAIMED_SECONDS = 7 * 24 * 3_600;
/** For a reply whose entry has gone. It is long enough for the retry to be posted. */
const LATE_REPLY_SECONDS = 60;

/** It has no usage, so the run is charged the request's worst case. */
const LOST: Response = { kind: "transient", message: "the request was lost when a worker or Redis stopped" };

const PRELUDE = `
  local lost = [[${JSON.stringify(LOST)}]]
  local function entryOf(id) return "${PREFIX}:request:" .. id end
  local function tell(channel, ticket, response) redis.call("PUBLISH", channel, ticket .. " " .. response) end
  local function tellAll(entry, response)
    for _, field in ipairs(redis.call("HKEYS", entry)) do
      if string.sub(field, 1, 4) == "for:" then tell(redis.call("HGET", entry, field), string.sub(field, 5), response) end
    end
  end
  local function fail(entry, response)
    tellAll(entry, response)
    redis.call("DEL", entry)
  end`;

const POST = `${PRELUDE}
  local replies = {}
  for at = 3, #ARGV, 2 do
    local entry = entryOf(ARGV[at])
    local reply = redis.call("HGET", entry, "reply")
    if not reply then
      redis.call("HSET", entry, "for:" .. ARGV[at + 1], ARGV[1])
      if redis.call("HSETNX", entry, "boot", ARGV[2]) == 1 then redis.call("EXPIRE", entry, ${UNCLAIMED_SECONDS}) end
    end
    table.insert(replies, reply or "")
  end
  return replies`;

const CLAIM = `${PRELUDE}
  local entry = entryOf(ARGV[1])
  local boot, job, token, reply = unpack(redis.call("HMGET", entry, "boot", "job", "token", "reply"))
  if not boot or reply then return false end
  if not job then
    redis.call("HSET", entry, "job", ARGV[2], "token", ARGV[3])
    redis.call("EXPIRE", entry, ${CLAIMED_SECONDS})
    return boot
  end
  if token == ARGV[3] then return boot end
  -- The job has been delivered again, and its first worker may have asked the model.
  if job == ARGV[2] then fail(entry, lost) end
  return false`;

const SETTLE = `${PRELUDE}
  local entry = entryOf(ARGV[1])
  local boot, token, reply = unpack(redis.call("HMGET", entry, "boot", "token", "reply"))
  if reply then return end
  if ARGV[3] == "reply" then
    -- A late reply, from a worker that was given up for dead, answers the second try just as well.
    redis.call("HSET", entry, "reply", ARGV[4])
    redis.call("EXPIRE", entry, boot and ${CLAIMED_SECONDS} or ${LATE_REPLY_SECONDS})
    tellAll(entry, ARGV[4])
  elseif token == ARGV[2] then fail(entry, ARGV[4]) end`;

const AUDIT = `${PRELUDE}
  for at = 3, #ARGV, 2 do
    local entry, ticket = entryOf(ARGV[at]), ARGV[at + 1]
    local isAwaited, job, reply = unpack(redis.call("HMGET", entry, "for:" .. ticket, "job", "reply"))
    if reply or not isAwaited then tell(ARGV[1], ticket, reply or lost)
    elseif redis.call("EXISTS", ARGV[2] .. (job or ticket)) == 0 then fail(entry, lost)
    elseif not job then redis.call("EXPIRE", entry, ${UNCLAIMED_SECONDS}) end
  end`;

const CLEAR = `${PRELUDE}
  for _, id in ipairs(ARGV) do
    if redis.call("HEXISTS", entryOf(id), "reply") == 1 then redis.call("DEL", entryOf(id)) end
  end`;

const WITHDRAW = `${PRELUDE}
  for at = 1, #ARGV, 3 do
    local entry = entryOf(ARGV[at])
    redis.call("HDEL", entry, "for:" .. ARGV[at + 1])
    local hasOnlyBoot = redis.call("HLEN", entry) == 1
    if hasOnlyBoot or ARGV[at + 2] == "drop" then redis.call("DEL", entry) end
  end`;

/** One run's interest in one request. */
export interface Posting {
  readonly id: string;
  readonly ticket: string;
  /** Whether a later run could ask for the same id. */
  readonly isResumable: boolean;
}

/** The state of every request between a run and a worker. Each change is one atomic script. */
export class Board {
  private readonly scripts: {
    readonly post: Script<string[]>;
    readonly claim: Script<string | null>;
  } & Readonly<Record<"settle" | "audit" | "clear" | "withdraw", Script<null>>>;

  constructor(redis: Redis) {
    this.scripts = {
      post: script(redis, "lamrunPost", POST),
      claim: script(redis, "lamrunClaim", CLAIM),
      settle: script(redis, "lamrunSettle", SETTLE),
      audit: script(redis, "lamrunAudit", AUDIT),
      clear: script(redis, "lamrunClear", CLEAR),
      withdraw: script(redis, "lamrunWithdraw", WITHDRAW),
    };
  }

  /** Gives, for each request, the reply that is already there. The others need a job. */
  async post(channel: string, boot: string, postings: readonly Posting[]): Promise<(Response | undefined)[]> {
    const replies = await this.scripts.post(channel, boot, pairsOf(postings));
    return replies.map((json) => (json === "" ? undefined : (JSON.parse(json) as Response)));
  }

  /** True when this delivery, and no other, may ask the model. */
  async claim(id: string, job: string, token: string, bootNow: () => Promise<string>): Promise<boolean> {
    const boot = await this.scripts.claim(id, job, token);
    if (boot === null) return false;
    if (boot === (await bootNow())) return true;
    // A Redis that has restarted, or failed over, may have forgotten its last writes, and so an earlier claim.
    await this.settle(id, token, LOST);
    return false;
  }

  async settle(id: string, token: string, response: Response): Promise<void> {
    await this.scripts.settle(id, token, response.kind, JSON.stringify({ ...response, cause: undefined }));
  }

  /** Publishes again each reply that the run may have missed, and reports as lost each request with no job left. */
  async audit(channel: string, jobKeyPrefix: string, postings: readonly Posting[]): Promise<void> {
    await this.scripts.audit(channel, jobKeyPrefix, pairsOf(postings));
  }

  /** Forgets replies that a run has stored. */
  async clear(ids: readonly string[]): Promise<void> {
    await this.scripts.clear(ids);
  }

  /** A request that no worker has begun is never sent. One under way is left for a later run to find. */
  async withdraw(postings: readonly Posting[]): Promise<void> {
    await this.scripts.withdraw(
      postings.flatMap(({ id, ticket, isResumable }) => [id, ticket, isResumable ? "keep" : "drop"]),
    );
  }
}

function pairsOf(postings: readonly Posting[]): string[] {
  return postings.flatMap(({ id, ticket }) => [id, ticket]);
}

/** Reads what the scripts publish. */
export function readMessage(message: string): { readonly ticket: string; readonly response: Response } {
  const gap = message.indexOf(" ");
  return { ticket: message.slice(0, gap), response: JSON.parse(message.slice(gap + 1)) as Response };
}

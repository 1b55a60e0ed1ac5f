import type { Redis } from "ioredis";
import { PREFIX, type Announcement } from "./protocol.js";
import { script, type Script } from "./script.js";

const LIFETIME_MS = 8_000;

// Times are Redis's own, so that the machines' clocks need not agree.
const PRELUDE = `
  local roster = "${PREFIX}:workers"
  local time = redis.call("TIME")
  local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

const ANNOUNCE = `${PRELUDE}
  redis.call("HSET", roster, ARGV[1], string.format("%.0f %s", now + ${LIFETIME_MS}, ARGV[2]))
  redis.call("PEXPIRE", roster, ${LIFETIME_MS})`;

const READ = `${PRELUDE}
  local entries, living = redis.call("HGETALL", roster), {}
  for at = 1, #entries, 2 do
    local expiry, announcement = string.match(entries[at + 1], "^(%d+) (.*)$")
    if tonumber(expiry) > now then table.insert(living, announcement) else redis.call("HDEL", roster, entries[at]) end
  end
  return living`;

/** The workers that have been heard from in the last few seconds. */
export class Roster {
  private readonly announceScript: Script<null>;
  private readonly readScript: Script<string[]>;

  constructor(private readonly redis: Redis) {
    this.announceScript = script(redis, "lamrunAnnounce", ANNOUNCE);
    this.readScript = script(redis, "lamrunRoster", READ);
  }

  async announce(worker: string, announcement: Announcement): Promise<void> {
    await this.announceScript(worker, JSON.stringify(announcement));
  }

  async leave(worker: string): Promise<void> {
    await this.redis.hdel(`${PREFIX}:workers`, worker);
  }

  async read(): Promise<Announcement[]> {
    return (await this.readScript()).map((json) => JSON.parse(json) as Announcement);
  }
}

export function ableToServe(workers: readonly Announcement[], model: string): Announcement[] {
  return workers.filter((worker) => worker.model === model && worker.trouble === null);
}

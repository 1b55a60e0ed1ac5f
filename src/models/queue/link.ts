import { once } from "node:events";
import type { Redis } from "ioredis";
import { textAt } from "../json.js";
import { CannotOpen } from "../opened-model.js";
import { messageOf, rootCause } from "../wording.js";

type BullMQ = Pick<typeof import("bullmq"), "Queue" | "Worker">;

/** A connection whose command has had no answer for this long is taken for dead. */
const SILENCE_MS = 15_000;
const RECONNECT_MS = 500;
const CONNECT_MS = 10_000;

/** Connections to one Redis. Once made, they reconnect for ever, and commands wait for that. */
export class Link {
  /** Why the connection last failed. */
  lastFailure = "the connection was closed";
  private currentBoot: Promise<string>;
  private readonly connections: Redis[] = [];

  private constructor(
    readonly bullmq: BullMQ,
    readonly redis: Redis,
    /** Safe to show: it has no credentials. */
    readonly address: string,
  ) {
    this.watch(redis);
    this.currentBoot = this.readBoot();
    redis.on("close", () => (this.currentBoot = this.readBoot()));
  }

  static async open(queue: string, signal: AbortSignal | undefined): Promise<Link> {
    const url = parseQueueUrl(queue);
    const [bullmq, { Redis }] = await loadPeers();
    const redis = new Redis(url.href, {
      maxRetriesPerRequest: null,
      retryStrategy: () => RECONNECT_MS,
      maxLoadingRetryTime: RECONNECT_MS,
      connectTimeout: CONNECT_MS,
      socketTimeout: SILENCE_MS,
      disconnectTimeout: 100,
    });
    const link = new Link(bullmq, redis, addressOf(url));
    try {
      await link.promptly(once(redis, "ready", { signal }));
      return link;
    } catch (cause) {
      link.close();
      throw cause;
    }
  }

  get isUp(): boolean {
    return this.connections.every(({ status }) => status === "ready");
  }

  /** Differs each time that Redis starts, and between a primary and its replica. It waits while Redis is away. */
  get boot(): Promise<string> {
    return this.currentBoot;
  }

  /** For a step of starting up, which must not wait for ever as later commands do. */
  async promptly<T>(step: Promise<T>): Promise<T> {
    try {
      return await inTime(step);
    } catch (cause) {
      throw unusable(this.address, cause);
    }
  }

  another(): Redis {
    return this.watch(this.redis.duplicate());
  }

  close(): void {
    for (const connection of this.connections) connection.disconnect();
  }

  private watch(connection: Redis): Redis {
    this.connections.push(connection);
    return connection.on("error", (cause) => (this.lastFailure = messageOf(rootCause(cause))));
  }

  private readBoot(): Promise<string> {
    return this.redis.info("server").then(
      (info) => /^run_id:(\w+)/m.exec(info)?.[1] ?? "",
      () => "",
    );
  }
}

function inTime<T>(step: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer in ${CONNECT_MS / 1_000} s`)), CONNECT_MS);
    void step.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function unusable(address: string, cause: unknown): CannotOpen {
  const reason = messageOf(rootCause(cause));
  return new CannotOpen("model/no-queue", `cannot use the Redis at ${address}: ${reason}`, {
    hint: /AUTH|WRONGPASS/.test(reason)
      ? "put its password in the address, as in redis://:PASSWORD@host:6379"
      : "check that Redis is running, and that --queue is its address",
  });
}

export function parseQueueUrl(queue: string): URL {
  const url = URL.canParse(queue.trim()) ? new URL(queue.trim()) : undefined;
  if (url && ["redis:", "rediss:"].includes(url.protocol) && url.hostname !== "" && /^(\/\d*)?$/.test(url.pathname))
    return url;
  // It is not quoted, because a malformed URL may still hold a password.
  throw new CannotOpen("input/queue-url", "the queue is not the URL of a Redis", {
    hint: "it looks like redis://host:6379, or rediss://:PASSWORD@host:6380/2 with TLS, a password and a database",
  });
}

export function addressOf({ protocol, hostname, port, pathname }: URL): string {
  const database = Number(pathname.slice(1));
  return `${protocol}//${hostname}:${port || 6379}${database === 0 ? "" : `/${database}`}`;
}

async function loadPeers(): Promise<[BullMQ, { readonly Redis: typeof Redis }]> {
  try {
    return await Promise.all([import("bullmq"), import("ioredis")]);
  } catch (cause) {
    if (!textAt(cause, "code")?.endsWith("MODULE_NOT_FOUND")) throw cause;
    throw new CannotOpen("input/no-bullmq", "a queue needs two more packages: run `npm install bullmq ioredis`");
  }
}
